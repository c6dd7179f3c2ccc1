//! The types that one program computes with. They are few, so that its values often fit together.

use super::Generator;
use std::ops::RangeInclusive;
use terrace_dialects::{Symbol, Type};

const NUMBERS: [Type; 9] =
    [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::I128, Type::I128, Type::F32, Type::F64];

fn union(payloads: Vec<Vec<Type>>) -> Type {
    Type::union(payloads.into_iter().zip('A'..).map(|(payload, name)| (Symbol::from(name.to_string()), payload)))
}

impl Generator<'_> {
    pub(super) fn choose_types(&mut self) {
        self.types = vec![Type::I64, self.pick(&NUMBERS)];
        if self.chance(60) {
            self.types.push(Type::STR);
        }
        for index in 0..self.rng.usize(2..=4) {
            let ty = if self.chance(45) { self.define_recursive_type(index) } else { self.choose_compound_type() };
            // Listed twice, to outweigh the numbers.
            self.types.extend([ty, ty]);
        }
        if self.chance(35) {
            let list = Type::list(self.choose_type());
            self.types.extend([list, list]);
        }
        if self.chance(25) {
            self.add_wide_types();
        }
    }

    /// A record that native code keeps in memory, and the types in which a program's state is usually passed on.
    fn add_wide_types(&mut self) {
        let numbers =
            Vec::from_iter((0..self.rng.usize(7..=10)).map(|_| self.pick(&[Type::I64, Type::I64, Type::I32])));
        let mut fields = [numbers, self.choose_field_types(3..=4)].concat();
        self.rng.shuffle(&mut fields);
        let record = Type::tuple(fields);
        let containers =
            [Type::list(record), Type::tuple([Type::I64, record]), union(vec![vec![Type::I64], vec![record]])];
        let container = self.pick(&containers);
        self.types.extend([record, record, record, record, container, container]);
    }

    pub(super) fn choose_type(&mut self) -> Type {
        self.types[self.rng.usize(..self.types.len())]
    }

    pub(super) fn choose_type_list(&mut self, count: RangeInclusive<usize>) -> Vec<Type> {
        (0..self.rng.usize(count)).map(|_| self.choose_type()).collect()
    }

    fn choose_field_types(&mut self, count: RangeInclusive<usize>) -> Vec<Type> {
        (0..self.rng.usize(count))
            .map(|_| if self.chance(20) { self.pick(&NUMBERS) } else { self.choose_type() })
            .collect()
    }

    fn choose_compound_type(&mut self) -> Type {
        match self.rng.u8(..12) {
            0..4 => Type::list(self.choose_type()),
            4 => Type::list(self.pick(&[Type::I8, Type::I128, Type::I1, Type::UNIT])),
            5..7 => Type::tuple(self.choose_field_types(1..=4)),
            7..9 => union((0..self.rng.usize(1..=4)).map(|_| self.choose_field_types(0..=2)).collect()),
            9 => Type::boxed(self.choose_type()),
            _ => Type::func(self.choose_type_list(0..=2), self.choose_type()),
        }
    }

    /// A named union whose first variant does not contain it, so that it has a smallest value.
    fn define_recursive_type(&mut self, index: usize) -> Type {
        let name = self.qualify_name(&format!("T{index}"));
        let ty = Type::named(name);
        let mut payloads = vec![if self.chance(60) { Vec::new() } else { self.choose_field_types(1..=2) }];
        let variants = if self.chance(5) { 9 } else { self.rng.usize(1..=3) };
        for _ in 0..variants {
            // Variants of one shape can reuse each other's cells.
            if payloads.len() > 1 && self.chance(35) {
                payloads.push(self.pick(&payloads));
                continue;
            }
            let mut payload = self.choose_field_types(0..=2);
            for _ in 0..self.pick(&[0, 1, 1, 1, 2, 2]) {
                let recursive_field = self.choose_containing_type(ty, index);
                payload.insert(self.rng.usize(..=payload.len()), recursive_field);
            }
            payloads.push(payload);
        }
        self.module.types.insert(name, union(payloads));
        ty
    }

    /// A type that is or holds `ty`.
    fn choose_containing_type(&mut self, ty: Type, index: usize) -> Type {
        match self.rng.u8(..20) {
            0..2 => Type::list(ty),
            2 => Type::boxed(ty),
            3 => Type::tuple([self.choose_type(), ty]),
            4 => union(vec![Vec::new(), vec![ty]]),
            5 => Type::func([], ty),
            6 => {
                let suffix = self.rng.u32(..);
                let name = self.qualify_name(&format!("T{index}_{suffix}"));
                let fields = [self.choose_field_types(0..=1), vec![ty]].concat();
                let definition = if self.chance(50) { Type::tuple(fields) } else { union(vec![vec![ty], fields]) };
                self.module.types.insert(name, definition);
                Type::named(name)
            }
            _ => ty,
        }
    }
}
