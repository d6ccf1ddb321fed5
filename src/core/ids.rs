//! The numbers by which the rows of a table are known. Each table has a type of its own, so that they cannot be mixed up.

/// Declares such a type. It indexes a `Vec` or a slice.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub const fn new(index: usize) -> $name {
                $name(index as u32)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl From<usize> for $name {
            fn from(index: usize) -> $name {
                $name::new(index)
            }
        }

        index_type!(@indexes $name, Vec<T>);
        index_type!(@indexes $name, [T]);
    };
    (@indexes $name:ident, $table:ty) => {
        impl<T> std::ops::Index<$name> for $table {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $table {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    };
}
pub(crate) use index_type;

/// Each item with its index as an id, like `enumerate`.
pub fn with_ids<Id: From<usize>, T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (Id, T)> {
    items.into_iter().enumerate().map(|(index, item)| (index.into(), item))
}
