# RUN: terrace run %s --check-each --verify-each --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=COUNTS <%t
# RUN: terrace lower %s --to flow --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK

# CHECK: [{ age: 11, name: "1" }, { age: 20, name: "2" }, { age: 12, name: "2" }]
# CHECK-NEXT: [{ age: 0, name: "0" }, { age: 1, name: "1" }, { age: 2, name: "2" }]
# CHECK-NEXT: 100
# Only the first call has a shared list. The other 39 allocate nothing.
# COUNTS: "allocations": 5,
# COUNTS: "leaked": 0
# REMARK: .roc:[[@LINE+1]]:{{.*}} filter compacts its source list
age_all = |people| people.fold(
	[],
	|older, person| if person.age == 0 older else if person.age == 20 older.append(person) else older.append({ ..person, age: person.age + 1 }),
)

main! = |args| {
	people = List.from_iter((args.len()..<3).iter().map(|n| { age: n, name: n.to_str() }))
	var $people = people
	for round in 0..<(args.len() + 10) {
		$people = age_all(if round == 0 $people else $people.keep_if(|person| person.age < 99))
	}
	echo!("${Str.inspect($people.insert(1, { age: 20, name: "2" })?)}\n${Str.inspect(people)}\n")
	var $many = List.from_iter((args.len()..<200).iter().map(|n| { age: n % 2, name: "" }))
	for _ in 0..<(args.len() + 30) {
		$many = age_all($many)
	}
	echo!("${$many.len().to_str()}\n")
	Ok({})
}
