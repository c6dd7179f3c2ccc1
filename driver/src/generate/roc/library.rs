//! The operators and library functions that generated programs use, each with a model in Rust.
//!
//! A row is a [signature](Type), the Roc text and the model. In the text, `#0` is the first argument, `#m` is that type,
//! `#t` is its name in lower case, and `#w` is the method that converts an `n` to an `m`, wrapping if it must.

use super::call::{
    Call, build_dict, build_set, compute_modulus, compute_remainder, divide_rounding_down, divide_rounding_up,
    get_checksum,
};
use super::evaluation::{Function, Outcome, Value};
use super::types::Type;
use std::rc::Rc;
use std::sync::LazyLock;

pub struct LibraryFunction {
    pub parameters: Vec<Type>,
    pub result: Type,
    pub template: &'static str,
    pub model: fn(&Call) -> Outcome,
    /// Whether Roc may skip an argument or a callback that the model evaluates. A crash then proves nothing.
    pub is_lazy: bool,
    /// Whether it crashes on many arguments. Its signature says so.
    pub often_crashes: bool,
}

impl LibraryFunction {
    fn new(signature: &'static str, template: &'static str, model: fn(&Call) -> Outcome) -> Self {
        let (mut parameters, mut result) =
            signature.trim_end_matches(" or crash").split_once(" -> ").expect("a signature has an arrow");
        let is_lazy = ["??", " and ", " or ", "if "].iter().any(|operator| template.contains(operator))
            || (result.contains("Iter") && parameters.contains("Fn"));
        let (parameters, result) = (Type::parse_list(&mut parameters), Type::parse_list(&mut result).remove(0));
        Self { parameters, result, template, model, is_lazy, often_crashes: signature.ends_with(" or crash") }
    }
}

macro_rules! define_library {
    ($call:ident; $($signature:literal, $template:literal => $model:expr;)*) => {
        pub static LIBRARY: LazyLock<Vec<LibraryFunction>> = LazyLock::new(|| {
            vec![$(LibraryFunction::new($signature, $template, |$call| Ok(Value::from($model)))),*]
        });
    };
}

define_library! { c;
    "n, n -> n or crash", "(#0 + #1)" => c.compute_or_crash(i128::checked_add)?;
    "n, n -> n or crash", "(#0 - #1)" => c.compute_or_crash(i128::checked_sub)?;
    "n, n -> n or crash", "(#0 * #1)" => c.compute_or_crash(i128::checked_mul)?;
    "n, n -> n or crash", "(#0 // #1)" => c.compute_or_crash(i128::checked_div)?;
    "n, n -> n or crash", "(#0 % #1)" => c.compute_or_crash(compute_remainder)?;
    "n, n -> n or crash", "#0.mod_by(#1)" => c.compute_or_crash(compute_modulus)?;
    "n, n -> n or crash", "#0.div_floor_by(#1)" => c.compute_or_crash(divide_rounding_down)?;
    "n, n -> Fallible(n)", "#0.div_ceil_try(#1)" => c.try_compute(divide_rounding_up);
    "n, n -> Fallible(n)", "#0.div_try(#1)" => c.try_compute(i128::checked_div);
    "n, n -> Fallible(n)", "#0.plus_try(#1)" => c.try_compute(i128::checked_add);
    "n, n -> Fallible(n)", "#0.minus_try(#1)" => c.try_compute(i128::checked_sub);
    "n, n -> Fallible(n)", "#0.times_try(#1)" => c.try_compute(i128::checked_mul);
    "n -> Fallible(n)", "#0.pow_try(3)" => c.n.keep_in_range(c.integer(0).checked_pow(3));
    "n, n -> n", "#0.plus_wrap(#1)" => c.compute_wrapping(i128::wrapping_add);
    "n, n -> n", "#0.minus_wrap(#1)" => c.compute_wrapping(i128::wrapping_sub);
    "n, n -> n", "#0.times_wrap(#1)" => c.compute_wrapping(i128::wrapping_mul);
    "n, n -> n", "#0.plus_saturated(#1)" => c.compute_saturating(i128::saturating_add);
    "n, n -> n", "#0.minus_saturated(#1)" => c.compute_saturating(i128::saturating_sub);
    "n, n -> n", "#0.times_saturated(#1)" => c.compute_saturating(i128::saturating_mul);
    "n, n -> n", "#0.min(#1)" => c.compute_wrapping(i128::min);
    "n, n -> n", "#0.max(#1)" => c.compute_wrapping(i128::max);
    "n, n -> n", "#0.bitwise_and(#1)" => c.integer(0) & c.integer(1);
    "n, n -> n", "#0.bitwise_xor(#1)" => c.integer(0) ^ c.integer(1);
    "n -> n", "#0.bitwise_not()" => c.n.wrap(!c.integer(0));
    "n, U8 -> n", "#0.shl_wrap(#1)" => c.n.wrap(c.integer(0) << c.get_shift_count());
    "n, U8 -> n", "#0.shr_wrap(#1)" => c.integer(0) >> c.get_shift_count();
    "n, U8 -> n", "#0.shr_zf_wrap(#1)" => c.n.wrap((c.n.get_bits(c.integer(0)) >> c.get_shift_count()) as i128);
    "n -> U8", "#0.count_one_bits()" => c.n.get_bits(c.integer(0)).count_ones() as usize;
    "n -> U8", "#0.count_trailing_zero_bits()" => c.integer(0).trailing_zeros().min(c.n.width) as usize;
    "n -> m", "#0.#w()" => c.m.wrap(c.integer(0));
    "n -> Fallible(m)", "#0.to_i128().to_#t_try()" => c.m.keep_in_range(Some(c.integer(0)));
    "n -> Fallible(U8)", "#0.to_u8_try()" => u8::try_from(c.integer(0)).ok().map(usize::from);
    "I32 -> Fallible(m)", "(#0.to_f64() * 2.5).to_#t_try()" => c.m.keep_in_range(Some(c.integer(0) * 5 / 2));
    "I32 -> Fallible(I16)", "(#0.to_dec() / 4).to_i16_try()" => i16::try_from(c.integer(0) / 4).ok().map(i128::from);
    "I16 -> Str", "(#0.to_f64() / 8).to_str()" => (c.integer(0) as f64 / 8.0).to_string();
    "I16 -> Str", "(#0.to_dec() * 0.25).to_str()" => format!("{:?}", c.integer(0) as f64 / 4.0);
    "n -> Str", "#0.to_str()" => c.integer(0).to_string();
    "n -> Fallible(m)", "#m.from_str(#0.to_str())" => c.m.keep_in_range(Some(c.integer(0)));
    "n, n -> Bool", "(#0 < #1)" => c.integer(0) < c.integer(1);
    "n, n -> Bool", "(#0 >= #1)" => c.integer(0) >= c.integer(1);
    "n, n -> Bool", "#0.times_overflows(#1)" => c.try_compute(i128::checked_mul).is_none();
    "n -> Bool", "#0.is_even()" => c.integer(0) % 2 == 0;

    "a -> U8", "(get_checksum(Str.inspect(#0)) % 7).to_u8_wrap()" => get_checksum(&c.value(0).to_string()) % 7;
    "a, a -> Bool", "(#0 == #1)" => c.value(0) == c.value(1);
    "a, a -> Bool", "(#0 != #1)" => c.value(0) != c.value(1);
    "Bool, Bool -> Bool", "(#0 and #1)" => c.value(0).is_true() && c.value(1).is_true();
    "Bool, Bool -> Bool", "(#0 or !#1)" => c.value(0).is_true() || !c.value(1).is_true();
    "Bool, a, a -> a", "(if #0 #1 else #2)" => c.value(if c.value(0).is_true() { 1 } else { 2 });
    "Tuple(a, b) -> b", "(|(_, second)| second)(#0)" => c.items(0)[1].clone();
    "Record(a, b) -> a", "#0.first" => c.items(0)[0].clone();
    "Record(a, b), b -> Record(a, b)", "({ ..#0, second: #1 })" =>
        Value::Record([c.items(0)[0].clone(), c.value(1)].into());
    "Box(a) -> a", "Box.unbox(#0)" => c.value(0);
    "a, Fn(a, b) -> b", "#1(#0)" => c.apply([&c.value(0)])?;
    "Fn(a, b), Fn(b, c) -> Fn(a, c)", "compose(#0, #1)" => {
        let (first, second) = (c.value(0), c.value(1));
        Value::Function(Function(Rc::new(move |_, arguments| second.call(vec![first.call(arguments)?]))))
    };

    "Fallible(a), a -> a", "(#0 ?? #1)" => c.value(0).get_ok().unwrap_or(c.value(1));
    "Fallible(a), a -> a", "#0.ok_or(#1)" => c.value(0).get_ok().unwrap_or(c.value(1));
    "Fallible(a) -> Try(a)", "#0.map_err(|_| Failed)" => c.value(0);
    "Fallible(a) -> Bool", "#0.is_ok()" => c.value(0).get_ok().is_some();
    "Try(a), Fn(a, b) -> Try(b)", "#0.map_ok(#1)" => c.value(0).get_ok().map(|ok| c.apply([&ok])).transpose()?;

    "a, U64 -> List(a)", "List.repeat(#0, #1 % 20)" => vec![c.value(0); c.index(1) % 20];
    "a -> List(a)", "List.single(#0)" => vec![c.value(0)];
    "List(a) -> U64", "#0.len()" => c.items(0).len();
    "List(a), U64 -> Fallible(a)", "#0.get(#1)" => c.items(0).get(c.index(1)).cloned();
    "List(a) -> Bool", "#0.is_empty()" => c.items(0).is_empty();
    "List(a) -> Fallible(a)", "#0.first()" => c.items(0).first().cloned();
    "List(a) -> Fallible(a)", "List.last(#0)" => c.items(0).last().cloned();
    "List(a), a -> List(a)", "#0.append(#1)" => c.edit_items(|items| items.push(c.value(1)));
    "List(a), a -> List(a)", "#0.prepend(#1)" => c.edit_items(|items| items.insert(0, c.value(1)));
    "List(a), List(a) -> List(a)", "#0.concat(#1)" => [c.items(0), c.items(1)].concat();
    "List(List(a)) -> List(a)", "#0.join()" => c.items(0).iter().map(Value::get_children).collect::<Vec<_>>().concat();
    "List(a), U64, a -> Fallible(List(a))", "#0.set(#1, #2)" => c.edit_at_index(|items, at| items[at] = c.value(2));
    "List(a), U64, a -> Fallible(List(a))", "#0.insert(#1, #2)" =>
        (c.index(1) <= c.items(0).len()).then(|| c.edit_items(|items| items.insert(c.index(1), c.value(2))));
    "List(a), U64 -> Fallible(List(a))", "#0.swap(#1, 0)" => c.edit_at_index(|items, at| items.swap(at, 0));
    "List(a), U64, Fn(a, a) -> Fallible(List(a))", "#0.update(#1, #2)" => {
        let updated = c.items(0).get(c.index(1)).map(|item| c.apply([item])).transpose()?;
        updated.and_then(|item| c.edit_at_index(|items, at| items[at] = item))
    };
    "List(a), U64 -> List(a)", "#0.drop_at(#1)" => c.edit_at_index(Vec::remove).unwrap_or(c.items(0).to_vec());
    "List(a), U64 -> List(a)", "#0.drop_swap(#1)" => c.edit_at_index(Vec::swap_remove).unwrap_or(c.items(0).to_vec());
    "List(a) -> List(a)", "#0.rev()" => c.edit_items(|items| items.reverse());
    "List(a), U64 -> List(a)", "#0.take_first(#1)" => c.items(0)[..c.count(1)].to_vec();
    "List(a), U64 -> List(a)", "#0.drop_first(#1)" => c.items(0)[c.count(1)..].to_vec();
    "List(a), U64 -> List(a)", "#0.take_last(#1)" => c.items(0)[c.items(0).len() - c.count(1)..].to_vec();
    "List(a), U64, U64 -> List(a)", "#0.sublist({ start: #1, len: #2 })" =>
        c.items(0).iter().skip(c.index(1)).take(c.index(2)).cloned().collect::<Vec<_>>();
    "List(a) -> List(a)", "#0.reserve(9)" => c.value(0);
    "List(a) -> List(a)", "#0.release_excess_capacity()" => c.value(0);
    "List(a), a -> List(a)", "#0.intersperse(#1)" => c.items(0).chunks(1).collect::<Vec<_>>().join(&c.value(1));
    "List(a) -> List(List(a))", "#0.chunks_of(2)" => c.items(0).chunks(2).map(<[_]>::to_vec).collect::<Vec<_>>();
    "List(a), a -> List(List(a))", "#0.split_on(#1)" =>
        c.items(0).split(|item| *item == c.value(1)).map(<[_]>::to_vec).collect::<Vec<_>>();
    "List(a), Fn(a, b) -> List(b)", "#0.map(#1)" => c.map_items()?;
    "List(a), Fn(a, U64, b) -> List(b)", "#0.map_with_index(#1)" =>
        (0_usize..).zip(c.items(0)).map(|(at, item)| c.apply([item, &at.into()])).collect::<Outcome<Vec<_>>>()?;
    "List(a), List(b), Fn(a, b, c) -> List(c)", "List.map2(#0, #1, #2)" =>
        c.items(0).iter().zip(c.items(1)).map(|(a, b)| c.apply([a, b])).collect::<Outcome<Vec<_>>>()?;
    "List(a), Fn(a, List(b)) -> List(b)", "#0.join_map(#1)" =>
        c.map_items()?.iter().map(Value::get_children).collect::<Vec<_>>().concat();
    "List(a), Fn(a, Try(b)) -> List(b)", "#0.keep_oks(#1)" =>
        c.map_items()?.iter().filter_map(Value::get_ok).collect::<Vec<_>>();
    "List(a), Fn(a, Bool) -> List(a)", "#0.keep_if(#1)" => c.filter_items(true)?;
    "List(a), Fn(a, Bool) -> List(a)", "#0.drop_if(#1)" => c.filter_items(false)?;
    "List(a), Fn(a, Bool) -> U64", "#0.count_if(#1)" => c.filter_items(true)?.len();
    "List(a), Fn(a, Bool) -> Bool", "#0.all(#1)" => c.find_item(false)?.is_none();
    "List(a), Fn(a, Bool) -> Fallible(U64)", "#0.find_first_index(#1)" => c.find_item(true)?;
    "List(a), b, Fn(b, a, b) -> b", "#0.fold(#1, #2)" => c.fold_items()?;
    "List(a), b, Fn(a, b, b) -> b", "#0.fold_rev(#1, #2)" =>
        c.items(0).iter().try_rfold(c.value(1), |state, item| c.apply([item, &state]))?;
    "List(n) -> List(n)", "#0.sort()" => c.edit_items(|items| items.sort_by_key(Value::as_integer));
    "List(Record(n, a)) -> List(Record(n, a))", "#0.sort_by(|item| item.first)" =>
        c.edit_items(|items| items.sort_by_key(|item| item.get_children()[0].as_integer()));
    "List(a), Fn(a, Bool) -> List(a)", "#0.keep_while(#1)" =>
        c.items(0)[..c.find_item(false)?.unwrap_or(c.items(0).len())].to_vec();
    "List(a) -> List(a)", "#0.clear()" => c.edit_items(Vec::clear);
    "List(n) -> n", "#0.sum()" => c.sum_items()?;
    "List(n) -> Fallible(n)", "#0.max()" => c.items(0).iter().map(Value::as_integer).max();
    "List(a), a -> Bool", "#0.contains(#1)" => c.items(0).contains(&c.value(1));
    "List(a), List(a) -> Bool", "#0.ends_with(#1)" => c.items(0).ends_with(c.items(1));

    "a -> Str", "Str.inspect(#0)" => c.value(0).to_string();
    "Str, Str -> Str", "#0.concat(#1)" => [c.text(0), c.text(1)].concat();
    "Str, Str -> Str", r#"(|left, right| "${left}-${right}")(#0, #1)"# => [c.text(0), c.text(1)].join("-");
    "Str, U64 -> Str", "#0.repeat(#1 % 4)" => c.text(0).repeat(c.index(1) % 4);
    "List(Str), Str -> Str", "Str.join_with(#0, #1)" =>
        c.items(0).iter().map(Value::as_str).collect::<Vec<_>>().join(c.text(1));
    "Str -> U64", "#0.count_utf8_bytes()" => c.text(0).len();
    "Str -> List(U8)", "#0.to_utf8()" => c.text(0).bytes().map(usize::from).collect::<Vec<_>>();
    "List(U8) -> Fallible(Str)", "Str.from_utf8(#0)" =>
        String::from_utf8(c.items(0).iter().map(|byte| byte.as_integer() as u8).collect()).ok();
    "Str, U64 -> Fallible(Str)", "#0.drop_first_bytes(#1)" => c.text(0).get(c.index(1).min(c.text(0).len())..);
    "Str, Str -> Bool", "#0.contains(#1)" => c.text(0).contains(c.text(1));
    "Str, Str -> Bool", "#0.starts_with(#1)" => c.text(0).starts_with(c.text(1));
    "Str, Str -> Str", "#0.drop_suffix(#1)" => c.text(0).strip_suffix(c.text(1)).unwrap_or(c.text(0));
    "Str -> Str", "#0.trim()" => c.text(0).trim();
    "Str -> Str", "#0.with_ascii_uppercased()" => c.text(0).to_ascii_uppercase();
    "Str -> List(Str)", r#"#0.split_on(" ")"# => c.text(0).split(' ').collect::<Vec<_>>();
    "Str, Str -> Str", r#"#0.replace_each("e", #1)"# => c.text(0).replace('e', c.text(1));

    "Iter(a) -> List(a)", "List.from_iter(#0)" => c.value(0);
    "List(a) -> Iter(a)", "#0.iter()" => c.value(0);
    "List(a) -> Iter(a)", "#0.iter_rev()" => c.edit_items(|items| items.reverse());
    "n -> Iter(n)", "(|start| (start..=start.plus_saturated(4)).iter())(#0)" =>
        (c.integer(0)..=c.integer(0).saturating_add(4).min(c.n.get_highest())).collect::<Vec<_>>();
    "Iter(a), Fn(a, b) -> Iter(b)", "#0.map(#1)" => c.map_items()?;
    "Iter(a), Fn(a, Bool) -> Iter(a)", "#0.keep_if(#1)" => c.filter_items(true)?;
    "Iter(a), Iter(a) -> Iter(a)", "#0.concat(#1)" => [c.items(0), c.items(1)].concat();
    "Iter(a), a -> Iter(a)", "#0.append(#1)" => c.edit_items(|items| items.push(c.value(1)));
    "Iter(a), U64 -> Iter(a)", "#0.take_first(#1)" => c.items(0)[..c.count(1)].to_vec();
    "Iter(a), U64 -> Iter(a)", "#0.drop_first(#1)" => c.items(0)[c.count(1)..].to_vec();
    "Iter(a) -> Iter(a)", "#0.step_by(2)" => c.items(0).iter().step_by(2).cloned().collect::<Vec<_>>();
    "Iter(a), b, Fn(b, a, b) -> b", "#0.fold(#1, #2)" => c.fold_items()?;
    "Iter(a) -> Fallible(a)", "#0.first()" => c.items(0).first().cloned();
    "Iter(a), Fn(a, Iter(b)) -> Iter(b)", "#0.join_map(#1)" =>
        c.map_items()?.iter().map(Value::get_children).collect::<Vec<_>>().concat();
    "Iter(n) -> n", "#0.sum()" => c.sum_items()?;

    "Dict(a, b) -> List(Tuple(a, b))", "#0.to_list()" => c.value(0);
    "List(Tuple(a, b)) -> Dict(a, b)", "Dict.from_list(#0)" => build_dict(c.items(0));
    "Dict(a, b), a, b -> Dict(a, b)", "#0.insert(#1, #2)" => c.update_key(Some(c.value(2)));
    "Dict(a, b), a -> Dict(a, b)", "#0.remove(#1)" => c.update_key(None);
    "Dict(a, b), a, Fn(Try(b), Try(b)) -> Dict(a, b)",
        "(|dict, key, edit| Dict.update(dict, key, |old| Try.map_err(edit(Try.map_err(old, |_| Failed)), |_| Missing)))(#0, #1, #2)" =>
        c.update_key(c.apply([&c.look_up_key().into()])?.get_ok());
    "Dict(a, b), Dict(a, b) -> Dict(a, b)", "#0.insert_all(#1)" => build_dict(&[c.items(0), c.items(1)].concat());
    "Dict(a, b), Fn(Tuple(a, b), Bool) -> Dict(a, b)", "#0.keep_if(#1)" => c.filter_items(true)?;
    "Dict(a, b), a -> Fallible(b)", "#0.get(#1)" => c.look_up_key();
    "Dict(a, b) -> U64", "#0.len()" => c.items(0).len();
    "Dict(a, b), Dict(a, b) -> Bool", "(#0 == #1)" => c.has_same_items();

    "Set(a) -> U64", "#0.fold(0.U64, |sum, item| sum + get_checksum(Str.inspect(item)))" =>
        c.items(0).iter().map(|item| get_checksum(&item.to_string())).sum::<i128>();
    "List(a), a -> Str", "Str.inspect(Set.from_list(#0).insert(#1))" =>
        format!("Set.from_list({})", Value::from(build_set(&[c.items(0), &[c.value(1)]].concat())));
    "List(a) -> Set(a)", "Set.from_list(#0)" => build_set(c.items(0));
    "Set(a), a -> Set(a)", "#0.insert(#1)" => build_set(&[c.items(0), &[c.value(1)]].concat());
    "Set(a), a -> Set(a)", "#0.remove(#1)" => c.edit_items(|items| items.retain(|item| *item != c.value(1)));
    "Set(a), Set(a) -> Set(a)", "#0.union(#1)" => build_set(&[c.items(0), c.items(1)].concat());
    "Set(a), Set(a) -> Set(a)", "#0.intersection(#1)" => c.filter_by_membership(true);
    "Set(a), Set(a) -> Set(a)", "#0.difference(#1)" => c.filter_by_membership(false);
    "Set(a), Fn(a, b) -> Set(b)", "#0.map(#1)" => build_set(&c.map_items()?);
    "Set(a), a -> Bool", "#0.contains(#1)" => c.items(0).contains(&c.value(1));
    "Set(a), Set(a) -> Bool", "(#0 == #1)" => c.has_same_items();

    "Chain(a) -> List(a)", "#0.append_to([])" => c.value(0);
    "Chain(a), a -> Chain(a)", "#0.push(#1)" => c.edit_items(|items| items.insert(0, c.value(1)));
    "Chain(a), Chain(a) -> Chain(a)", "#0.join(#1)" => [c.items(0), c.items(1)].concat();
    "Chain(a), Fn(a, b) -> Chain(b)", "#0.transform(#1)" => c.map_items()?;
}
