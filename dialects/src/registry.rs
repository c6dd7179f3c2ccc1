//! The ops, types and attributes that the parser knows.

use crate::{AttributeDef, OpDef, TypeDef};
use indexmap::IndexMap;

/// The default has all that is built in.
#[derive(Clone)]
pub struct Registry {
    ops: IndexMap<&'static str, &'static OpDef>,
    pub(crate) types: IndexMap<&'static str, &'static TypeDef>,
    pub(crate) attributes: IndexMap<&'static str, &'static AttributeDef>,
}

impl Default for Registry {
    fn default() -> Self {
        let ops = crate::ops::DIALECTS.iter().copied().flatten().map(|&def| (def.name, def)).collect();
        let attributes = crate::annotations::ANNOTATIONS.into_iter().map(|def| (def.name, def)).collect();
        Self { ops, types: IndexMap::new(), attributes }
    }
}

impl Registry {
    pub fn add(&mut self, def: &'static OpDef) {
        self.ops.insert(def.name, def);
    }

    pub fn add_type(&mut self, def: &'static TypeDef) {
        self.types.insert(def.name, def);
    }

    pub fn add_attribute(&mut self, def: &'static AttributeDef) {
        self.attributes.insert(def.name, def);
    }

    pub fn get(&self, name: &str) -> Option<&'static OpDef> {
        self.ops.get(name).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static OpDef> {
        self.ops.values().copied()
    }

    pub fn iter_types(&self) -> impl Iterator<Item = &'static TypeDef> {
        self.types.values().copied()
    }

    pub fn iter_attributes(&self) -> impl Iterator<Item = &'static AttributeDef> {
        self.attributes.values().copied()
    }
}
