//! The members of a case's object, by their keys.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::cursor::Cursor;
use super::keys::{self, Key, KeySet, Keys};
use super::object::{Object, Shape, repeated};
use super::rows;
use crate::grading::CaseError;
use crate::problems::Table;

const SHAPE: Shape = Shape { expected: "one case as a JSON object", max_keys: 256 };

/// An object, or as much of one as came before a fault.
pub(super) struct Members<'a> {
    keys: &'static Keys,
    /// Each known key's value, as it is spelled.
    values: [&'a str; keys::MOST],
    present: KeySet,
    /// The keys whose values are not `null`.
    pub stated: KeySet,
    pub arrays: KeySet,
    /// The rows that the scanner has read.
    scanned: SmallVec<[(Key, Table); 2]>,
    unknown: Vec<(Cow<'a, str>, &'a str)>,
    /// Why the text is not one whole object with each key once.
    pub fault: Option<CaseError>,
}

impl<'a> Members<'a> {
    #[inline(always)]
    pub fn new(keys: &'static Keys) -> Self {
        Self {
            keys,
            values: [""; keys::MOST],
            present: 0,
            stated: 0,
            arrays: 0,
            scanned: SmallVec::new(),
            unknown: Vec::new(),
            fault: None,
        }
    }

    #[inline(always)]
    pub fn read(&mut self, text: &'a str) {
        let mut count = 0;
        let walked = Cursor::whole_object(
            text,
            #[inline(always)]
            |cursor| {
                let (key, name) = match cursor.known_key(|bytes| self.keys.recognise(bytes)) {
                    Some(key) => (Some(key), self.keys.name(key)),
                    None => cursor.key().map(|name| (self.keys.find(name), name))?,
                };
                let value = match key.filter(|key| self.keys.tables >> key & 1 == 1) {
                    Some(key) => self.scan(key, cursor)?,
                    None => cursor.value()?,
                };
                count += 1;
                (self.add(key, name.into(), value).is_ok() && count <= SHAPE.max_keys).then_some(())
            },
        );
        if walked.is_none() {
            self.read_with_serde(text);
        }
    }

    /// Tables are filled where they lie. Moving one that has just been written stalls the CPU.
    #[inline(always)]
    fn scan(&mut self, key: Key, cursor: &mut Cursor<'a>) -> Option<&'a str> {
        self.scanned.push((key, Table::default()));
        let (value, is_scanned) = cursor.rows(&mut self.scanned.last_mut()?.1)?;
        if !is_scanned {
            self.scanned.pop();
        }
        Some(value)
    }

    #[cold]
    pub fn read_with_serde(&mut self, text: &'a str) {
        *self = Self::new(self.keys);
        let Object { members, fault } = Object::read(text, &SHAPE);
        self.fault = fault;
        for (name, value) in members {
            if let Err(name) = self.add(self.keys.find(&name), name, value) {
                self.fault.get_or_insert_with(|| repeated(&name));
            }
        }
    }

    /// Gives the name back if it is repeated.
    #[inline(always)]
    fn add(
        &mut self,
        key: Option<Key>,
        name: Cow<'a, str>,
        value: &'a str,
    ) -> Result<(), Cow<'a, str>> {
        match key {
            Some(key) if self.present >> key & 1 == 0 => {
                let first = value.as_bytes().first();
                self.values[key] = value;
                self.present |= 1 << key;
                self.stated |= KeySet::from(first != Some(&b'n')) << key;
                self.arrays |= KeySet::from(first == Some(&b'[')) << key;
            }
            None if self.unknown.iter().all(|(other, _)| *other != name) => {
                self.unknown.push((name, value))
            }
            _ => return Err(name),
        }
        Ok(())
    }

    /// The value of `key`, unless that is `null`.
    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<&'a str> {
        (self.stated >> key & 1 == 1).then(|| self.values[key])
    }

    /// The value of `key`, even if that is `null`.
    #[inline(always)]
    pub fn get_or_null(&self, key: Key) -> Option<&'a str> {
        (self.present >> key & 1 == 1).then(|| self.values[key])
    }

    /// Puts the rows of `key`, which is stated, into `table`.
    #[inline(always)]
    pub fn take_table(&mut self, key: Key, table: &mut Table) -> Result<(), CaseError> {
        match self.scanned.iter_mut().find(|(own, _)| *own == key) {
            Some((_, scanned)) => std::mem::swap(table, scanned),
            None => *table = rows::read(self.keys.name(key), self.values[key])?,
        }
        Ok(())
    }

    /// The names of the stated members that are not among `known`, in the text's order.
    #[inline(always)]
    pub fn others(&self, known: KeySet) -> Vec<&str> {
        if self.stated & !known == 0 && self.unknown.is_empty() {
            Vec::new()
        } else {
            self.list_others(known)
        }
    }

    #[inline(never)]
    fn list_others(&self, known: KeySet) -> Vec<&str> {
        let foreign = (0..keys::MOST).filter(|key| (self.stated & !known) >> key & 1 == 1);
        let mut others: Vec<_> =
            foreign.map(|key| (self.keys.name(key), self.values[key])).collect();
        others.extend(self.unknown.iter().map(|(name, value)| (&**name, *value)));
        others.sort_unstable_by_key(|(_, value)| value.as_ptr());
        others.into_iter().filter(|(_, value)| *value != "null").map(|(name, _)| name).collect()
    }
}
