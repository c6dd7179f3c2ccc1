# RUN: terrace run %s --check-each --verify-each | FileCheck %s
# RUN: terrace lower %s --to rc | grep -c 'rc.move_in' | FileCheck %s --check-prefix=STORES
# RUN: terrace lower %s --to rc --disable-pass sink-stores | grep -c 'rc.move_in' | FileCheck %s --check-prefix=WITHOUT

# CHECK: [{ health: 1, name: "0" }, { health: 1, name: "renamed" }, { health: 2, name: "2" }]
# STORES: {{^}}3{{$}}
# WITHOUT: {{^}}1{{$}}
main! = |args| {
	var $units = List.from_iter((args.len()..<3).iter().map(|n| { name: n.to_str(), health: n }))
	for turn in args.len()..<2 {
		$units = $units.map(|unit| if unit.health == turn * 9 { ..unit, health: 1 } else if unit.name == "1" { ..unit, name: "renamed" } else unit)
	}
	echo!("${Str.inspect($units)}\n")
	Ok({})
}
