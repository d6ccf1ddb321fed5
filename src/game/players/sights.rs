//! What each player sees as a game goes from state to state. The graph has the decisions and the announcements. This adds
//! the thinkers' own plays, which are the actions of their decisions.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use crate::chance::{Announcement, Sight};
use crate::core::markov::NodeId;
use crate::game::explore::{AnnouncementId, SightId, StateGraph, StateKind};
use crate::ops::rule::Asking;
use crate::value::Value;

/// One option of a decision, and what is announced if it is taken.
#[derive(Clone, Copy)]
pub struct Play {
    pub option: usize,
    pub announcement: AnnouncementId,
}

pub struct Sights<'a> {
    pub graph: &'a StateGraph,
    /// Those of the graph come first, with the same numbers.
    announcements: IndexSet<Announcement, RandomState>,
    /// For each state, its plays. An option that is offered twice is one play, since nobody could tell the two apart.
    plays: Vec<Rc<[Play]>>,
}

impl<'a> Sights<'a> {
    pub fn of(graph: &'a StateGraph) -> Sights<'a> {
        let mut announcements = graph.announcements.clone();
        let mut known: HashMap<_, Rc<[Play]>> = HashMap::default();
        let plays = graph.states().map(|state| {
            let StateKind::Decision { observation, asking, .. } = state.kind else { return Rc::default() };
            let is_open = asking == Asking::Openly;
            let plays = known.entry((observation, is_open)).or_insert_with(|| {
                let mut plays: IndexMap<AnnouncementId, Play, RandomState> = IndexMap::default();
                for (option, value) in graph.options(observation).parts().into_iter().enumerate() {
                    let (index, _) =
                        announcements.insert_full(Announcement::of_play(graph.player(observation), value, is_open));
                    let announcement = AnnouncementId::new(index);
                    plays.entry(announcement).or_insert(Play { option, announcement });
                }
                plays.into_values().collect()
            });
            plays.clone()
        });
        Sights { graph, plays: plays.collect(), announcements }
    }

    /// It is empty unless the state is a decision.
    pub fn plays(&self, node: NodeId) -> &Rc<[Play]> {
        &self.plays[node]
    }

    pub fn announcement(&self, id: AnnouncementId) -> &Announcement {
        &self.announcements[id.index()]
    }

    /// What a player sees of a play, if anything.
    pub fn sight_of(&self, play: Play, player: &Value) -> Option<SightId> {
        self.announcement(play.announcement).reaches(player).then_some(SightId::Told(play.announcement))
    }

    pub fn sight(&self, id: SightId) -> Sight {
        if let SightId::Told(id) = id { Sight::Told(self.announcement(id).clone()) } else { self.graph.sight(id) }
    }
}
