//! Plays a record on the table, and writes a line for each thing that someone watching would see.

use foldhash::HashSet;

use super::captions::{meaning, split};
use super::decks::CardLists;
use super::entry::{CallInput, EntryKind, RecordEntry, in_all, is_flat, written};
use super::outline::Outline;
use super::table::{CardId, Provenance, Tabletop, cards_of, is_face_up};
use super::variables::CardVariables;
use crate::frontend::{Action, Line, Occasion, Pile, Trace};
use crate::ops::Handling;
use crate::ops::facts::Draws;
use crate::ops::rule::Rule;
use crate::source::{Sources, Span};
use crate::value::{Same, Value};
use crate::wording::{counted, one_line};

const LONGEST_LABEL: usize = 60;

/// Gives none if nothing happened that is worth watching.
pub fn narrate(
    occasion: Occasion,
    lead_up: &[&RecordEntry],
    own: &[RecordEntry],
    sources: &Sources,
) -> Option<Trace<Value>> {
    let entries = Vec::from_iter(lead_up.iter().copied().chain(own));
    let at_any_depth = Vec::from_iter(entries.iter().flat_map(|entry| entry.with_all_inside()));
    let mut narrator = Narrator {
        sources,
        decks: CardLists::of(&entries),
        variables: CardVariables::of(&at_any_depth, sources),
        game: GameProgress {
            has_variables: at_any_depth.iter().any(|entry| !entry.assigned.is_empty()),
            has_decisions: at_any_depth.iter().any(|entry| entry.decides()),
            deals_left: at_any_depth.iter().filter(|entry| entry.deals_out()).count(),
            ..GameProgress::default()
        },
        table: Tabletop::default(),
        outline: Outline::default(),
        latest: Latest::default(),
        looks: HashSet::default(),
    };
    narrator.follow_all(lead_up.iter().copied());
    let lead_up = narrator.outline.len();
    narrator.follow_all(own);
    if lead_up == 0 {
        narrator.outline.clear_idle_cards();
    }
    let lines = narrator.outline.finish();
    let is_eventful = lines.iter().any(|line| !matches!(line.action, Action::Start | Action::Outcome));
    is_eventful.then_some(Trace { occasion, cards: narrator.table.cards, lines, lead_up })
}

pub(super) struct Narrator<'a> {
    pub sources: &'a Sources,
    pub decks: CardLists,
    pub variables: CardVariables,
    pub game: GameProgress,
    pub table: Tabletop,
    pub outline: Outline,
    pub latest: Latest,
    /// The looks that have been shown since the cards last moved. A loop's test would repeat them.
    looks: HashSet<(Span, Same, Option<CardId>)>,
}

/// How far the telling of a game has got. `game.rs` does that telling.
#[derive(Default)]
pub(super) struct GameProgress {
    /// Whether the record sets any variable, and whether it has any decision.
    pub has_variables: bool,
    pub has_decisions: bool,
    /// How many of its uses of `from` are still to come.
    pub deals_left: usize,
    /// How many of its loops are under way.
    pub open_loops: usize,
    /// Whether cards now move only when variables are set.
    pub is_on: bool,
    /// How many statements are under way, one inside another.
    pub open_statements: usize,
    /// The latest of the inner ones, if its moves have not been shown.
    pub pending: Option<Span>,
    /// Whether those moves took cards at random.
    pub is_random: bool,
    /// The play of the latest line, until its card has come to its new place.
    pub play: Option<Value>,
}

/// What the latest line gave, and the latest that gave piles.
#[derive(Default, Clone)]
pub(super) struct Latest {
    pub value: Value,
    piles: Value,
}

/// What some calls gave, each with the card that it is, if any. A number is a card only if its call says so.
pub(super) type Given = Vec<(Value, Option<CardId>)>;

/// An input that has cards in it, and those cards.
pub(super) struct Handled<'e> {
    input: &'e CallInput,
    piles: Vec<Pile>,
}

/// How the cards of a call's inputs must lie before it.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// Anywhere on the table.
    Presence,
    /// Together and in their order.
    Order,
    /// Each as a pile of its own.
    Piles,
}

impl Narrator<'_> {
    pub(super) fn follow_all<'e>(&mut self, entries: impl IntoIterator<Item = &'e RecordEntry>) -> Given {
        let mut given = Given::new();
        for entry in entries {
            match &entry.kind {
                EntryKind::Let(names) => self.follow_let(entry, names),
                EntryKind::Names(_) if self.game.is_on => {}
                EntryKind::Names(names) => names.iter().for_each(|(name, value)| self.suggest_name(*name, value)),
                EntryKind::Outcome if self.outline.is_empty() => {}
                EntryKind::Outcome if self.game.is_on => self.show_outcome_of_game(entry),
                EntryKind::Outcome => drop(self.conclude(entry, self.line(Action::Outcome, entry.span), &[], &given)),
                _ if entry.handling() == Handling::Nothing && !entry.announces() => {}
                _ => {
                    let card = match entry {
                        _ if entry.announces() => self.announce(entry, &given),
                        _ if self.is_part_of_game(entry) => self.follow_in_game(entry),
                        _ => self.turn_one_card(entry).or_else(|| self.follow_call(entry)),
                    };
                    given.extend(entry.result.clone().map(|result| (result, card)));
                }
            }
        }
        given
    }

    pub fn follow_inner(&mut self, call: &RecordEntry) -> Given {
        if !call.has_own_variables() {
            return self.follow_all(&call.inner);
        }
        self.variables.enter_call();
        let given = self.follow_all(&call.inner);
        self.variables.leave_call();
        given
    }

    /// If a call turns over a card that the script has picked out, turns that where it lies, and gives it.
    fn turn_one_card(&mut self, entry: &RecordEntry) -> Option<CardId> {
        let turns = entry.operation().is_some_and(|operation| matches!(operation.rule, Rule::EachItem { .. }));
        let turned = entry.result.as_ref().filter(|result| turns && matches!(result, Value::Card(_)))?;
        let card = self.table.single_out(turned, self.table.singled_out.clone().into_iter().rev())?;
        self.table.turn(card, is_face_up(turned)).then_some(())?;
        let meaning = format!("Turns the card face {}, where it lies.", if is_face_up(turned) { "up" } else { "down" });
        let line = Line { meaning, card: Some(card), value: Some(written(turned)), ..self.line_of_call(entry, true) };
        self.table.point_at(&[card]);
        self.looks.clear();
        self.latest = Latest { value: turned.clone(), piles: Value::None };
        self.push(line, true);
        Some(card)
    }

    /// Lays out a call's cards, follows what happens inside it, and shows what it gave. Gives that, if it is a card.
    pub fn follow_call(&mut self, entry: &RecordEntry) -> Option<CardId> {
        let gives_cards = entry.result.as_ref().is_some_and(|result| !self.decks.packets(result).is_empty());
        let handled = self.handled(entry, if gives_cards { Provenance::Argument } else { Provenance::Anywhere });
        let need = self.need(entry, &handled, gives_cards);
        self.lay_out(entry, &handled, need);

        let line = self.line_of_call(entry, gives_cards);
        let (first, before) = (self.outline.len(), self.latest.clone());
        let outer_names = self.table.names.clone();
        let given = self.follow_inner(entry);
        self.table.restore_names(outer_names);
        let has_inner = self.outline.keep_if_any_matters(first);
        let mut card = None;
        if has_inner {
            card = self.conclude(entry, self.closing_line(entry, &line), &handled, &given);
        } else {
            self.latest = before;
            if entry.is_choice || !handled.is_empty() || self.carries_on(entry) {
                let is_gap = gives_cards && entry.rounds_left_out.is_some();
                let line = if is_gap { gap(line.clone()) } else { line.clone() };
                card = self.conclude(entry, line, &handled, &given);
            }
        }
        match entry.kind {
            EntryKind::Round(round) => self.outline.close_round(first, line, round),
            EntryKind::Function(function) if has_inner => self.outline.put_under(first, line, Some(function)),
            _ if has_inner => self.outline.put_under(first, line, None),
            _ => {}
        }
        card
    }

    /// A move needs different cards for each input, but a function may get a deck and also some cards of it.
    pub(super) fn handled<'e>(&mut self, entry: &'e RecordEntry, origin: Provenance<'_>) -> Vec<Handled<'e>> {
        let together = if entry.handling() == Handling::Delegates { 1 } else { entry.inputs.len().max(1) };
        let mut handled = Vec::new();
        for inputs in entry.inputs.chunks(together) {
            let packets: Vec<_> = inputs.iter().map(|input| self.decks.packets(&input.value)).collect();
            let counts: Vec<_> = packets.iter().map(Vec::len).collect();
            let mut piles = self.table.identify(&Vec::from_iter(packets.into_iter().flatten()), origin).into_iter();
            let with_cards = inputs.iter().zip(counts).filter(|&(_, count)| count > 0);
            handled.extend(
                with_cards.map(|(input, count)| Handled { input, piles: piles.by_ref().take(count).collect() }),
            );
        }
        handled
    }

    fn need(&mut self, entry: &RecordEntry, handled: &[Handled<'_>], gives_cards: bool) -> Need {
        let pool = pool(entry, handled);
        let has_moves = entry.handling() == Handling::Delegates && !entry.inner.is_empty();
        if has_moves && let EntryKind::Function(_) = entry.kind {
            // Its moves see to their own cards, but a game's hands should lie apart from its start.
            let are_different = HashSet::from_iter(&pool).len() == pool.len();
            return if handled.len() > 1 && are_different { Need::Piles } else { Need::Presence };
        } else if entry.only_glimpses() {
            return Need::Order;
        } else if !gives_cards || entry.is_quiet() {
            return Need::Presence;
        } else if has_moves || entry.is_choice {
            return Need::Order;
        }
        // After `take 2 d`, `drop 2 d` gives what lies there already, so `d` need not be put together again.
        let piles = self.piles_given(entry, &pool);
        if self.table.has_as_they_are(&piles) { Need::Presence } else { Need::Order }
    }

    fn piles_given(&mut self, entry: &RecordEntry, pool: &[CardId]) -> Vec<Pile> {
        let packets = entry.result.as_ref().map(|result| self.decks.packets(result)).unwrap_or_default();
        let has_only_these = entry.handling() == Handling::Other && !pool.is_empty();
        self.table
            .identify(&packets, if has_only_these { Provenance::Only(pool) } else { Provenance::Preferably(pool) })
    }

    /// Whether a call that gets no pile still goes on from one, as `color` does after `top`.
    fn carries_on(&self, entry: &RecordEntry) -> bool {
        let is_from_cards = |CallInput { value, .. }: &CallInput| {
            self.decks.is_about_cards(value) || (value.as_list().is_none() && self.latest.value.is_same(value))
        };
        (entry.is_large && entry.operation().is_some()) || entry.inputs.iter().any(is_from_cards)
    }

    /// Lays out each input that does not lie as a call needs it to.
    pub(super) fn lay_out(&mut self, entry: &RecordEntry, handled: &[Handled<'_>], need: Need) {
        for Handled { input, piles } in handled {
            let meaning = match need {
                _ if !piles.iter().all(|pile| self.table.has_all_of(pile)) => "Start with these cards.",
                Need::Order if !piles.iter().all(|it| self.table.has_in_order(it)) => "Put the cards in this order.",
                Need::Piles if !self.table.has_as_they_are(piles) => "Make a pile of these cards.",
                _ => continue,
            };
            let span = input.span.unwrap_or(entry.span);
            let mut line = Line { meaning: meaning.to_owned(), ..self.line(Action::Start, span) };
            let mut piles = piles.clone();
            let is_name = line.label.starts_with(char::is_lowercase)
                && line.label.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            match (&mut piles[..], input.span) {
                (_, None) => line.label = "it".to_owned(),
                ([only], _) if is_name => only.name = Some(line.label.clone()),
                _ => {}
            }
            self.show_piles(line, &piles, &input.value);
        }
    }

    /// Shows what a call gave, unless the line before has. Gives that, if it is a card.
    fn conclude(
        &mut self,
        entry: &RecordEntry,
        mut line: Line,
        handled: &[Handled<'_>],
        given: &Given,
    ) -> Option<CardId> {
        let result =
            entry.result.as_ref().filter(|result| !entry.is_quiet() && !matches!(result, Value::Function(_)))?;
        let is_shown = line.action == Action::Outcome && self.latest.value.is_same(result);
        let pool = pool(entry, handled);
        let piles = self.piles_given(entry, &pool);
        if piles.is_empty() {
            let has_flat_deck = handled.iter().any(|it| it.input.value.as_list().is_some_and(is_flat));
            let card = match entry.handling() {
                Handling::Moves | Handling::Picks if has_flat_deck => {
                    self.table.single_out(result, pool.iter().copied())
                }
                _ => self.card_among(result, given),
            };
            if !is_shown && (line.action != Action::Look || self.looks.insert((entry.span, Same(result.clone()), card)))
            {
                self.show_value(entry, Line { card, ..line }, result, &pool);
            }
            return card;
        }
        // A move that gives new cards in place of some of its own has changed those, and not set them aside.
        if line.action == Action::Move && entry.inputs.len() == 1 && !piles.iter().all(|it| self.table.has_all_of(it)) {
            let kept: Vec<_> = cards_of(&piles).collect();
            self.table.remove(&Vec::from_iter(pool.into_iter().filter(|card| !kept.contains(card))));
        }
        if let (Some(operation), [pile], true) = (entry.operation(), &piles[..], entry.shuffles()) {
            let places = cards_of(&self.table.piles).filter_map(|old| pile.cards.iter().position(|it| it.0 == old));
            line.meaning = split(operation, &Vec::from_iter(places)).unwrap_or(line.meaning);
        }
        let lie_so = self.table.has_as_they_are(&piles);
        if line.action == Action::Move
            && lie_so
            && cards_of(&piles).count() < handled.iter().flat_map(|it| cards_of(&it.piles)).count()
        {
            line.meaning = "Picks out the marked cards. Nothing moves.".to_owned();
        }
        let is_in_view = self.latest.value.is_same(&self.latest.piles)
            && self
                .table
                .piles
                .iter()
                .filter(|it| it.is_in_use)
                .map(|it| &it.cards)
                .eq(piles.iter().map(|it| &it.cards));
        if line.action == Action::Outcome && lie_so && (is_shown || is_in_view) {
            self.latest = Latest { value: result.clone(), piles: result.clone() };
        } else {
            self.show_piles(line, &piles, result);
        }
        None
    }

    /// The card that a value is, going by the latest call that gave it. A playing card needs no such proof.
    pub fn card_among(&mut self, value: &Value, given: &Given) -> Option<CardId> {
        let card = given.iter().rfind(|(other, _)| other.is_same(value)).and_then(|&(_, card)| card);
        let lying: Vec<_> = cards_of(&self.table.piles).filter(|_| matches!(value, Value::Card(_))).collect();
        self.table.single_out(value, card.into_iter().chain(lying))
    }

    fn show_piles(&mut self, line: Line, piles: &[Pile], value: &Value) {
        self.table.lay(piles);
        self.looks.clear();
        self.latest = Latest { value: value.clone(), piles: value.clone() };
        let matters = line.action != Action::Start;
        self.push(line, matters);
    }

    /// A card that is only looked at stays where it is, but one that is drawn at random comes out.
    fn show_value(&mut self, entry: &RecordEntry, mut line: Line, value: &Value, pool: &[CardId]) {
        let is_drawn = entry.operation().is_some_and(|operation| operation.facts.draws == Draws::Cards);
        match line.card {
            Some(card) if is_drawn => self.table.take_out(card),
            Some(card) => {
                self.table.point_at(&[card]);
                if line.action != Action::Outcome && !line.meaning.is_empty() {
                    line.meaning += " It stays where it is.";
                }
            }
            None => self.table.point_at(pool),
        }
        line.value = Some(match value.as_list() {
            Some(list) if self.decks.is_possibilities(value) => in_all(list),
            _ => written(value),
        });
        self.latest.value = value.clone();
        let matters = line.action != Action::Look || entry.only_glimpses() || (line.card.is_some() && !pool.is_empty());
        self.push(line, matters);
    }

    pub fn push(&mut self, line: Line, matters: bool) {
        self.game.play = None;
        self.outline.push(Line { piles: self.table.piles.clone(), names: self.table.named_cards(), ..line }, matters);
    }

    /// A stage says what it works on, unless the lines before it have just shown that.
    fn line_of_call(&self, entry: &RecordEntry, gives_cards: bool) -> Line {
        let action = match (entry.is_choice, gives_cards) {
            (true, _) => Action::Choice,
            (false, true) => Action::Move,
            (false, false) => Action::Look,
        };
        let is_latest = |value: &Value| self.latest.piles.is_same(value) || self.latest.value.is_same(value);
        let line = match entry.inputs.last() {
            Some(CallInput { value, span: Some(span) }) if entry.is_piped && !is_latest(value) => {
                self.line(action, span.to(entry.span))
            }
            _ => Line { is_piped: entry.is_piped, ..self.line(action, entry.span) },
        };
        Line { meaning: meaning(entry, self.sources), ..line }
    }

    /// The last line under a heading.
    fn closing_line(&self, entry: &RecordEntry, heading: &Line) -> Line {
        let is_shown = entry.result.as_ref().is_some_and(|result| self.latest.value.is_same(result));
        let label = match entry.rounds_left_out {
            Some(rounds @ 1..) => counted(rounds, "more round"),
            Some(_) if !is_shown => "and so on".to_owned(),
            _ => return Line { action: Action::Outcome, is_piped: false, ..heading.clone() },
        };
        gap(Line { label, ..heading.clone() })
    }

    pub fn line(&self, action: Action, span: Span) -> Line {
        Line {
            action,
            label: one_line(self.sources.text(span), LONGEST_LABEL),
            is_piped: false,
            meaning: String::new(),
            place: self.sources.place(span),
            depth: 0,
            round: None,
            piles: Vec::new(),
            value: None,
            card: None,
            names: Vec::new(),
        }
    }
}

fn gap(line: Line) -> Line {
    let meaning = "This is too long to show in full, so here is how it ends.".to_owned();
    Line { action: Action::Gap, is_piped: false, meaning, ..line }
}

/// The cards that a call got. Those that it gives come first and in their new order, if that is known.
pub(super) fn pool(entry: &RecordEntry, handled: &[Handled<'_>]) -> Vec<CardId> {
    fn positions(value: &Value) -> Vec<usize> {
        match value {
            Value::List(list) => list.iter().flat_map(|item| positions(&item)).collect(),
            _ => Vec::from_iter(value.as_count()),
        }
    }
    let cards: Vec<_> = handled.iter().flat_map(|input| cards_of(&input.piles)).collect();
    let first = entry.positions.iter().flat_map(positions).filter_map(|position| cards.get(position));
    first.chain(&cards).copied().collect()
}
