//! Programs that read fields and items out of a state record, update them in fallible helpers and store them back.
//!
//! They have no oracle: they test the passes that end a value's other uses before its update, against the `hl` interpreter.

use fastrand::Rng;

/// Starts each line that these programs print, so that the oracle can skip it.
pub const LINE_PREFIX: &str = "state ";

/// The types and helpers that the programs share.
pub const PRELUDE: &str = include_str!("state_prelude.roc");

/// Where an item came from, and so where it is likely to be stored.
#[derive(Clone)]
struct Item {
    name: String,
    is_in_table: bool,
    index: String,
}

struct Generator {
    rng: Rng,
    seed: u64,
    step_count: usize,
    name_count: usize,
    /// The items and earlier states in scope.
    items: Vec<Item>,
    states: Vec<String>,
}

/// The definitions of one program, whose entry point is `p{seed}_update!`.
pub fn generate(seed: u64) -> String {
    let (step_count, name_count, items, states) = Default::default();
    let mut generator = Generator { rng: Rng::with_seed(!seed), seed, step_count, name_count, items, states };
    let steps: String = (0..generator.rng.usize(1..=3)).map(|_| generator.generate_step()).collect();
    let calls: String = (0..generator.rng.usize(1..=3)).map(|_| generator.generate_call_with_fallback()).collect();
    let snapshot = generator.pick(&["", "", "if n % 3 == 1 {\n$snapshots = $snapshots.append($state)\n}\n"]);
    format!(
        "{steps}p{seed}_update! : U64 => {{}}\np{seed}_update! = |zero| {{\nvar $state = create_state(zero)\n\
         var $snapshots = []\nfor n in zero..<7 {{\n{calls}{snapshot}}}\n\
         echo!(\"{LINE_PREFIX}{seed}: ${{Str.inspect($snapshots.append($state))}}\\n\")\n}}"
    )
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn create_name(&mut self, stem: &str) -> String {
        self.name_count += 1;
        format!("{stem}{}", self.name_count)
    }

    fn generate_step(&mut self) -> String {
        let (body, name) = (self.generate_statements(2), format!("p{}_step{}", self.seed, self.step_count));
        self.step_count += 1;
        format!(
            "{name} : State, U64 -> Try(State, Problem)\n{name} = |initial, n| {{\nvar $state = initial\n{body}Ok($state)\n}}\n\n"
        )
    }

    fn generate_statements(&mut self, depth: usize) -> String {
        let (item_count, state_count) = (self.items.len(), self.states.len());
        let statements = (0..self.rng.usize(1..=2 + depth)).map(|_| self.generate_statement(depth)).collect();
        self.items.truncate(item_count);
        self.states.truncate(state_count);
        statements
    }

    fn generate_statement(&mut self, depth: usize) -> String {
        match self.rng.u8(..10) {
            0..4 if depth > 0 => {
                // Anything may come between the read, the update and the store.
                let generators = [Self::generate_read, Self::generate_update, Self::generate_store];
                let generate_stage = |generate: fn(&mut Self) -> String| {
                    let between =
                        if self.rng.u8(..4) == 0 { self.generate_statement(depth - 1) } else { String::new() };
                    between + &generate(self)
                };
                generators.map(generate_stage).concat()
            }
            4 if depth > 0 => {
                let header = self.pick(&["if n % 2 == 0", "if $state.total % 3 == 0", "for _ in 0..<(n % 3)"]);
                format!("{header} {{\n{}}}\n", self.generate_statements(depth - 1))
            }
            5 if self.step_count > 0 => self.generate_call_with_fallback(),
            6 | 7 => self.generate_traversal(),
            _ => self.generate_observation(),
        }
    }

    fn generate_read(&mut self) -> String {
        let index = self.pick(&["n % 3", "n % 5", "$state.total % 4", "1"]);
        let (name, is_in_table) = (self.create_name("item"), self.rng.bool());
        let (container, fallback) =
            (if is_in_table { "table" } else { "rows" }, self.pick(&["?", " ?? create_item(n)"]));
        let text = format!("{name}_index = {index}\n{name} = $state.{container}.get({name}_index){fallback}\n");
        self.items.push(Item { index: format!("{name}_index"), name, is_in_table });
        text
    }

    /// The latest item, or rarely any other.
    fn choose_item(&mut self) -> Item {
        let last = self.items.len() - 1;
        self.items[if self.rng.u8(..6) == 0 { self.rng.usize(..=last) } else { last }].clone()
    }

    fn generate_update(&mut self) -> String {
        let (old, name) = (self.choose_item(), self.create_name("item"));
        let value = self.pick(&[
            "{ ..@, numbers: @.numbers.append(n) }",
            "{ ..@, numbers: @.numbers.concat([n, @.numbers.len()]) }",
            "{ ..@, numbers: [n, 1].concat(@.numbers) }",
            "{ numbers: @.numbers.prepend(@.numbers.len()), text: @.text.concat(\"!\") }",
            "{ ..@, numbers: @.numbers.set(n % 2, n)?.set(2, @.numbers.get(0)?)? }",
            "extend_item(@, n)?",
            "extend_item(@, n) ?? @",
        ]);
        let text = format!("{name} = {}\n", value.replace('@', &old.name));
        self.items.push(Item { name, ..old });
        text
    }

    fn generate_store(&mut self) -> String {
        let Item { name, is_in_table, index } = self.choose_item();
        let (index, fallback) =
            (if self.rng.u8(..8) == 0 { "n % 2" } else { &index }, self.pick(&["?", " ?? $state.rows"]));
        match is_in_table {
            true if self.rng.bool() => format!("$state = store_item($state, {index}, {name})\n"),
            true => format!("$state = {{ ..$state, table: $state.table.insert({index}, {name}) }}\n"),
            false => format!("$state = {{ ..$state, rows: $state.rows.set({index}, {name}){fallback} }}\n"),
        }
    }

    fn generate_call_with_fallback(&mut self) -> String {
        let call =
            format!("p{}_step{}($state, n + {})", self.seed, self.rng.usize(..self.step_count), self.rng.u8(..3));
        let statement = self.pick(&[
            "$state = @ ?? $state\n",
            "$state = @ ?? { ..$state, rows: [create_item(n)] }\n",
            "$state = match @ {\nOk(next) => next\nErr(Rejected(code)) if code > 1 => { ..$state, total: code }\nErr(_) => $state\n}\n",
        ]);
        statement.replace('@', &call)
    }

    fn generate_traversal(&mut self) -> String {
        let field = self.pick(&[
            "rows: $state.rows.map(|row| { ..row, numbers: row.numbers.append(n) })",
            "rows: $state.rows.map(|row| extend_item(row, n) ?? row)",
            "rows: $state.rows.map(|row| if row.numbers.len() < n % 4 row else if n == 2 { ..row, text: \"\" } else { ..row, numbers: [n] })",
            "rows: $state.rows.map_try(|row| extend_item(row, n))?",
            "rows: $state.rows.keep_if(|row| (row.numbers.len() + n) % 4 > 0).append(create_item(n))",
            "rows: $state.rows.fold([], |rows, row| if row.numbers.len() == n rows else rows.prepend({ ..row, text: row.text.concat(\"?\") }))",
            "rows: $state.rows.fold([], |rows, row| if row.numbers.len() == n rows else if n % 2 == 0 rows.append(row) else rows.append({ ..row, numbers: [n] }))",
            "rows: $state.rows.fold([], |rows, row| if row.numbers.len() == n rows.append(create_item(n)).append(row) else rows.append(row))",
            "rows: $state.rows.drop_first(n % 2).insert(n % 3, create_item(n))?.drop_at(n)",
            "table: $state.table.map(|key, item| { ..item, numbers: item.numbers.keep_if(|number| number != key) })",
            "table: if $state.table.contains(n) $state.table.remove(n) else $state.table.insert(n, create_item(n))",
        ]);
        format!("$state = {{ ..$state, {field} }}\n")
    }

    fn generate_observation(&mut self) -> String {
        let item = if self.items.is_empty() {
            None
        } else {
            Some(self.items[self.rng.usize(..self.items.len())].name.clone())
        };
        let state = self.rng.choice(&self.states).cloned().unwrap_or("$state".into());
        let number = match (self.rng.u8(..7), item) {
            (0, _) => {
                let name = self.create_name("state");
                self.states.push(name.clone());
                return format!("{name} = $state\n");
            }
            (1 | 2, _) => {
                return format!("if (n + $state.total) % {} == 0 {{\nreturn Err(Rejected(n))\n}}\n", self.rng.u8(2..6));
            }
            (3, Some(item)) => format!("{item}.numbers.sum()"),
            (4, _) => format!("{state}.rows.len() + {state}.table.len()"),
            (5, _) => format!("({state}.table.get(n % 3) ?? create_item(0)).numbers.len()"),
            _ => format!("{state}.rows.get(n % 3)?.numbers.sum()"),
        };
        format!("$state = {{ ..$state, total: ($state.total + {number}) % 100 }}\n")
    }
}
