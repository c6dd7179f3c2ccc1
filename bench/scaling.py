#!/usr/bin/env python3
"""Measure the compiler itself: how its time and memory grow with a program, and how soon it answers.

Each shape of program is generated at one size and at ten times that, and built at the default
level. Times are the least of several runs. The status is 1 if any figure is over its limit.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).parent
MAX_GROWTH = 13.0
MAX_BUILD_SECONDS = 1.0
MAX_START_SECONDS = 0.150


def generate_program(definitions: str, result: str) -> str:
    """A program that prints the number `result`, in which `n` is not known to the compiler."""
    main = f'main! = |args| {{\n\tn = args.len()\n\techo!(({result}).to_str())\n\tOk({{}})\n}}\n'
    return f"Seq := [Nil, Cons(U64, Seq)]\n\n{definitions}\n{main}"


def generate_many_functions(count: int) -> str:
    """Recursive functions, which stay functions, called from a tree of others."""
    walk = """walk{0} : Seq, U64 -> Seq
walk{0} = |xs, by| match xs {{
	Nil => Cons({0}, Nil)
	Cons(x, rest) => if x % 3 == by Cons(x + {0}, walk{0}(rest, by)) else walk{0}(rest, by + 1)
}}
"""

    def node(index: int) -> str:
        value = f"walk{index}(xs, n)"
        for child in (2 * index + 1, 2 * index + 2):
            value = f"node{child}({value}, n)" if child < count else value
        return f"node{index} : Seq, U64 -> Seq\nnode{index} = |xs, n| {value}\n"

    definitions = "".join(walk.format(index) + node(index) for index in range(count))
    return generate_program(definitions, "match node0(Nil, n) { Cons(x, _) => x, Nil => 0 }")


def generate_long_function(steps: int) -> str:
    """One function of branches, loops, strings and list updates."""
    step = """	text{0} = "a string that is too long to be inline ${{($sum + {0}).to_str()}}"
	if $sum % 7 == {0} % 5 {{
		$items = $items.append(text{0}.count_utf8_bytes())
	}}
	for item in $items.take_last(2) {{
		$sum = $sum + item
	}}
"""
    body = "".join(step.format(index) for index in range(steps))
    return generate_program(f"long : U64 -> U64\nlong = |n| {{\n\tvar $sum = n\n\tvar $items = []\n{body}\t$sum\n}}\n", "long(n)")


def generate_wide_types(width: int) -> str:
    """A record of many fields and a union of many tags, each built, updated and taken apart."""
    fields = range(width)
    definitions = f"""Wide : {{ {", ".join(f"f{i} : {'Str' if i % 4 == 1 else 'U64'}" for i in fields)} }}
Many := [Stop, {", ".join(f"T{i}(U64, Many)" for i in fields)}]

make : U64 -> Wide
make = |n| {{ {", ".join(f"f{i}: {'n.to_str()' if i % 4 == 1 else f'n + {i}'}" for i in fields)} }}

step : Wide, U64 -> Wide
step = |wide, n| if n == 0 wide else step({{ ..wide, f0: wide.f0 + wide.f{width - 1} }}, n - 1)

tags : U64 -> Many
tags = |n| match n {{
{"".join(f"{i + 1} => T{i}(n, tags(n - 1)), " for i in fields)}_ => Stop
}}

total : Many, U64 -> U64
total = |many, sum| match many {{
{"".join(f"T{i}(x, rest) => total(rest, sum + x * {i}), " for i in fields)}Stop => sum
}}
"""
    return generate_program(definitions, "total(tags(n), step(make(n), n).f0)")


def generate_call_chain(depth: int) -> str:
    links = "".join(f"f{i} : U64 -> U64\nf{i} = |n| f{i + 1}(n + 1) * 3 % 1009\n" for i in range(depth))
    return generate_program(f"{links}f{depth} : U64 -> U64\nf{depth} = |n| n\n", "f0(n)")


def generate_interpolation(count: int) -> str:
    cells = "".join(f"<td>${{name}}{index}</td>" for index in range(count))
    return generate_program(f'render : Str -> Str\nrender = |name| "{cells}"\n', "render(n.to_str()).count_utf8_bytes()")


def generate_record_updates(count: int) -> str:
    """Conditional updates of a record of 100 strings."""
    fields = ", ".join(f"f{index}: (n + {index}).to_str()" for index in range(100))
    updates = "".join(
        f'\tif n % {index + 2} == 1 {{ $r = {{ ..$r, f{index % 100}: $r.f{(index + 1) % 100}.concat("x") }} }}\n'
        for index in range(count)
    )
    definition = f"update : U64 -> Str\nupdate = |n| {{\n\tvar $r = {{ {fields} }}\n{updates}\t$r.f0\n}}\n"
    return generate_program(definition, "update(n).count_utf8_bytes()")


def generate_derived_codec(field_count: int) -> str:
    types = ["Str", "U64", "List(Str)", "Bool"]
    definitions = f"""Config : {{ {", ".join(f"f{index} : {types[index % 4]}" for index in range(field_count))} }}

reformat : Str -> Str
reformat = |text| {{
	parsed : Try(Config, _)
	parsed = Json.parse(text)
	match parsed {{ Ok(config) => Json.to_str(config), Err(_) => "" }}
}}
"""
    return generate_program(definitions, "reformat(n.to_str()).count_utf8_bytes()")


def generate_combinators(level_count: int) -> str:
    """A grammar in which each level captures the previous one twice."""
    levels = "".join(f"\tlevel{index + 1} = chain(level{index}, token({index}))\n" for index in range(level_count))
    definitions = f"""Parser : List(U64) -> Try(List(U64), [NoMatch])

token : U64 -> Parser
token = |expected| |input| if input.first() == Ok(expected) Ok(input.drop_first(1)) else Err(NoMatch)

sequence : Parser, Parser -> Parser
sequence = |first, second| |input| second(first(input)?)

optional : Parser -> Parser
optional = |parser| |input| Ok(parser(input) ?? input)

chain : Parser, Parser -> Parser
chain = |operand, operator| sequence(operand, optional(sequence(operator, operand)))

parse : U64 -> List(U64)
parse = |n| {{
	level0 = token(n)
{levels}	level{level_count}([0, 1, 0]) ?? []
}}
"""
    return generate_program(definitions, "parse(n).len()")


def generate_state_machine(state_count: int) -> str:
    """Functions that tail-call one another."""
    states = "".join(
        f"state{index} : U64, Str, U64 -> U64\n"
        f"state{index} = |fuel, text, sum| if fuel == 0 sum + text.count_utf8_bytes() else if sum % {index + 2} == 0 "
        f'state{(7 * index + 3) % state_count}(fuel - 1, text.concat("x"), sum + {index}) '
        f"else state{(index + 1) % state_count}(fuel - 1, text, sum + 1)\n"
        for index in range(state_count)
    )
    return generate_program(states, 'state0(n + 100, "", n)')


def generate_nested_aliases(depth: int) -> str:
    """Aliases that each name the previous one twice."""
    aliases = "".join(f"T{index + 1}(a) : {{ left : List(T{index}(a)), right : List(T{index}(a)) }}\n" for index in range(depth))
    definitions = f"T0(a) : a\n{aliases}make : U64 -> T{depth}(Str)\nmake = |_| {{ left: [], right: [] }}\n"
    return generate_program(definitions, "if make(n) == make(1) n else 0")


def generate_wide_match(pattern_count: int) -> str:
    """A square table of patterns, in which each row tests two columns."""
    columns = range(math.isqrt(pattern_count))
    rows = "".join(
        f"\t({', '.join('True' if column in (row, (row + 7) % len(columns)) else '_' for column in columns)}) => {row}\n"
        for row in columns
    )
    arguments = ", ".join(f"n % {column + 2} == 1" for column in columns)
    return generate_program(f"classify = |flags| match flags {{\n{rows}\t_ => 999.U64\n}}\n", f"classify(({arguments}))")


ORDINARY_UNIT = """Item@ : { id@ : U64, name : Str, tags : List(Str), weight : F64 }
Shape@ := [Empty, Circle(U64), Group(List(Shape@)), Pair(Shape@, Shape@)]
area@ : Shape@ -> U64
area@ = |shape| match shape {
	Empty => @
	Circle(radius) => radius * radius % 1000
	Group(shapes) => shapes.map(area@).sum()
	Pair(left, right) => area@(left) + area@(right)
}
parse@ : Str -> Try(Item@, [BadLine(Str), BadNumStr])
parse@ = |line| match line.split_on(",") {
	[id, name, .. as tags] => {
		id@ = U64.from_str(id)?
		Ok({ id@, name: name.trim(), tags, weight: id@.to_f64() * @.5 })
	}
	_ => Err(BadLine(line))
}
count_tags@ : List(Item@) -> Dict(Str, U64)
count_tags@ = |items| {
	var $counts = Dict.empty()
	for item in items {
		for tag in item.tags {
			$counts = $counts.insert(tag, ($counts.get(tag) ?? 0) + 1)
		}
	}
	$counts
}
describe@ : Item@ -> Str
describe@ = |item| {
	size = if item.weight > 100.0 "heavy" else "light"
	"${item.name} (${item.id@.to_str()}): ${size}"
}
run@ : U64 -> U64
run@ = |seed| {
	lines = ["${seed.to_str()},a,x,y", "2,b,x", "bad", "@,c"]
	items = lines.keep_oks(parse@)
	heavy = items.keep_if(|item| item.id@ >= seed % 3)
	text = Str.join_with(heavy.map(describe@), "; ")
	shape = Shape@.Pair(Circle(seed % 100), Group([Empty, Circle(@)]))
	var $total = area@(shape)
	var $step = 0.U64
	while $step < seed % 5 {
		$total = $total + $step * @
		$step = $step + 1
	}
	weights = items.map(|item| item.weight).sum()
	bonus = if weights > 10.0 1 else 0
	($total + text.count_utf8_bytes() + count_tags@(items).len() + bonus) % 100000
}
"""


def generate_ordinary_code(line_count: int) -> str:
    """Records, unions, parsing, dictionaries, strings and loops, in units of 50 lines with types of their own."""
    units = range(line_count // 50)
    calls = "".join(f"\t$total = run{unit}($total)\n" for unit in units)
    definitions = "".join(ORDINARY_UNIT.replace("@", str(unit)) for unit in units)
    return generate_program(f"{definitions}run_all = |n| {{\n\tvar $total = n\n{calls}\t$total\n}}\n", "run_all(n)")


SHAPES: dict[str, tuple[Callable[[int], str], list[int]]] = {
    "ordinary": (generate_ordinary_code, [500, 5000, 50000]),
    "functions": (generate_many_functions, [100, 1000]),
    "length": (generate_long_function, [100, 1000]),
    "width": (generate_wide_types, [100, 1000]),
    "chain": (generate_call_chain, [1000, 10000]),
    "interpolation": (generate_interpolation, [500, 5000]),
    "updates": (generate_record_updates, [50, 500]),
    "derived": (generate_derived_codec, [30, 300]),
    "combinators": (generate_combinators, [15, 150]),
    "states": (generate_state_machine, [100, 1000]),
    "aliases": (generate_nested_aliases, [20, 200]),
    "match": (generate_wide_match, [600, 6000]),
}


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    wall_seconds: float
    mib: float


def measure(argv: list[str], runs: int) -> Run:
    def run_once() -> Run:
        start = time.perf_counter()
        with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
            assert child.stderr is not None
            report = child.stderr.read()
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{' '.join(argv)} failed:\n{report}")
        return Run(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)

    return min((run_once() for _ in range(runs)), key=lambda run: run.cpu_seconds)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def measure_growth(terrace: str, names: list[str], runs: int, directory: Path) -> bool:
    print_row("Shape", "Size", "Wall s", "CPU s", "MiB", "Time ratio", "Memory ratio")
    print_row("---", *["---:"] * 6)
    within = True
    for name in names:
        generate, sizes = SHAPES[name]
        previous: Run | None = None
        for size in sizes:
            source = directory / f"{name}-{size}.roc"
            source.write_text(generate(size))
            run = measure([terrace, "build", str(source), "-o", str(directory / "main")], runs)
            ratios = [run.cpu_seconds / previous.cpu_seconds, run.mib / previous.mib] if previous else []
            figures = [f"{run.wall_seconds:.2f}", f"{run.cpu_seconds:.2f}", f"{run.mib:.0f}"]
            print_row(name, size, *figures, *([f"{ratio:.1f}" for ratio in ratios] or ["", ""]))
            within &= all(ratio <= MAX_GROWTH for ratio in ratios)
            previous = run
    return within


def measure_latency(terrace: str, runs: int, directory: Path) -> bool:
    print_row("Program", "`build` ms", "`run -O0` ms")
    print_row("---", "---:", "---:")
    within = True
    for source in sorted(BENCH.glob("*/main.roc")):
        arguments = source.with_name("args-small").read_text().split()
        build = measure([terrace, "build", str(source), "-o", str(directory / "main")], runs).wall_seconds
        start = measure([terrace, "run", "-O0", str(source), "--", *arguments], runs).wall_seconds
        print_row(source.parent.name, f"{1000 * build:.0f}", f"{1000 * start:.0f}")
        within &= build <= MAX_BUILD_SECONDS and start <= MAX_START_SECONDS
    return within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terrace", default=str(BENCH.parent / "target/release/terrace"))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=[*SHAPES, "latency"], help="measure one shape, or only the latencies")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the generated programs here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        directory = options.keep or Path(scratch)
        directory.mkdir(parents=True, exist_ok=True)
        shapes = [name for name in SHAPES if options.only in (None, name)]
        within = measure_growth(options.terrace, shapes, options.runs, directory) if shapes else True
        if options.only in (None, "latency"):
            print()
            within &= measure_latency(options.terrace, options.runs, directory)
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
