# RUN: terrace run %s --check-each --verify-each --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=COUNTS <%t

# Only one path in three uses the token, so a shared cell is not copied in advance.
# CHECK: 0 3
# COUNTS: "allocations": 3,
Chain := [End, Link(U64, Chain)]

count_links : Chain -> U64
count_links = |chain| match chain {
	End => 0
	Link(_, rest) => 1 + count_links(rest)
}

shrink : Chain -> Chain
shrink = |chain| match chain {
	End => End
	Link(n, rest) => {
		shrunk = shrink(rest)
		if count_links(shrunk) == 0 End else if n == 7 shrunk else Link(n, shrunk)
	}
}

main! = |args| {
	chain = (args.len()..<3).iter().fold(Chain.End, |rest, n| Link(n, rest))
	shrunk = (args.len()..<5).iter().fold(chain, |latest, n| shrink(if n == 9 latest else chain))
	echo!("${count_links(shrunk).to_str()} ${count_links(chain).to_str()}\n")
	Ok({})
}
