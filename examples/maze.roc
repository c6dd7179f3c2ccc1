# Digs a random maze, floods parts of it with mud, and compares two ways through it.

width = 19
height = 9

start = { x: 0.I64, y: 0.I64 }
goal = { x: width - 1, y: height - 1 }

## A linear congruential generator.
Random := { seed : U64 }.{
	below = |random, limit| {
		seed = U64.times_wrap(random.seed, 6364136223846793005).plus_wrap(1442695040888963407)
		(seed.shr_wrap(33) % limit, Random.{ seed: seed })
	}

	pick = |random, choices| {
		if List.is_empty(choices) {
			return Err(NoChoice)
		}
		(index, after) = Random.below(random, choices.len())
		Ok((choices.get(index)?, after))
	}
}

## A leftist heap: the entry with the lowest cost comes out first.
Heap(a) := [Empty, Node({ rank : U64, cost : U64, item : a, left : Heap(a), right : Heap(a) })].{
	rank = |heap| match heap {
		Empty => 0
		Node(node) => node.rank
	}

	merge : Heap(a), Heap(a) -> Heap(a)
	merge = |first, second| match (first, second) {
		(Empty, other) | (other, Empty) => other
		(Node(a), Node(b)) if b.cost < a.cost => merge(second, first)
		(Node(top), _) => {
			merged = merge(top.right, second)
			(left, right) = if rank(top.left) < rank(merged) (merged, top.left) else (top.left, merged)
			Node({ ..top, left, right, rank: rank(right) + 1 })
		}
	}

	push = |heap, cost, item| merge(heap, Node({ rank: 1, cost, item, left: Empty, right: Empty }))

	pop = |heap| match heap {
		Empty => Err(HeapWasEmpty)
		Node({ cost, item, left, right, .. }) => Ok({ cost, item, rest: merge(left, right) })
	}
}

# The grid

step = |cell, direction| match direction {
	North => { ..cell, y: cell.y - 1 }
	South => { ..cell, y: cell.y + 1 }
	West => { ..cell, x: cell.x - 1 }
	East => { ..cell, x: cell.x + 1 }
}

is_inside = |{ x, y }| x >= 0 and x < width and y >= 0 and y < height

neighbours = |cell| [North, East, South, West].map(|direction| step(cell, direction)).keep_if(is_inside)

all_cells = List.from_iter((0..<width * height).iter().map(|n| { x: n % width, y: n // width }))

open_door = |doors, a, b| Set.insert(doors, (a, b)).insert((b, a))

# Making the maze

## Walks at random, and backs up at dead ends, until every cell has been visited.
dig = |seed| {
	var $random = Random.{ seed: seed }
	var $doors = Set.empty()
	var $visited = Set.single(start)
	var $trail = [start]
	while True {
		here = $trail.last() ?? break
		visited = $visited
		match $random.pick(neighbours(here).drop_if(|cell| visited.contains(cell))) {
			Ok((next, random)) => {
				$random = random
				$doors = open_door($doors, here, next)
				$visited = $visited.insert(next)
				$trail = $trail.append(next)
			}
			Err(_) => {
				$trail = $trail.drop_last(1)
			}
		}
	}
	{ doors: $doors, mud: Set.empty(), random: $random }
}

## Knocks down a wall, so that there is more than one way through.
add_shortcut = |maze| {
	(cell, after_cell) = Random.pick(maze.random, all_cells)?
	(other, random) = after_cell.pick(neighbours(cell))?
	Ok({ ..maze, doors: open_door(maze.doors, cell, other), random })
}

add_mud = |maze| {
	(cell, random) = Random.pick(maze.random, all_cells)?
	Ok({ ..maze, mud: Set.union(maze.mud, Set.from_list(neighbours(cell).append(cell))), random })
}

times = |maze, count, change| List.repeat({}, count).fold_try(maze, |so_far, _| change(so_far))

# Finding a way

exits = |maze, cell| neighbours(cell).keep_if(|other| Set.contains(maze.doors, (cell, other)))

effort = |maze, cell| if Set.contains(maze.mud, cell) 6 else 1

trace_back = |came_from, cell, path| match Dict.get(came_from, cell) {
	Ok(previous) if cell != start => trace_back(came_from, previous, List.append(path, cell))
	_ => path.append(cell).rev()
}

## Breadth-first search finds the fewest steps.
shortest = |maze| {
	var $came_from = Dict.single(start, start)
	var $frontier = [start]
	while !$frontier.is_empty() and !$came_from.contains(goal) {
		var $next = []
		for cell in $frontier {
			for other in exits(maze, cell) {
				if !$came_from.contains(other) {
					$came_from = $came_from.insert(other, cell)
					$next = $next.append(other)
				}
			}
		}
		$frontier = $next
	}
	if $came_from.contains(goal) Ok(trace_back($came_from, goal, [])) else Err(NoWayThrough)
}

## Dijkstra's algorithm finds the least effort.
easiest = |maze| {
	search = |queue, came_from| {
		{ cost, item: (cell, previous), rest } = Heap.pop(queue) ? |_| NoWayThrough
		if Dict.contains(came_from, cell) {
			search(rest, came_from)
		} else if cell == goal {
			Ok(trace_back(came_from.insert(cell, previous), goal, []))
		} else {
			longer = exits(maze, cell).fold(rest, |heap, other| heap.push(cost + effort(maze, other), (other, cell)))
			search(longer, came_from.insert(cell, previous))
		}
	}
	search(Heap.push(Empty, 0, (start, start)), Dict.empty())
}

# Drawing

draw = |maze, path| {
	on_path = Set.from_list(path)
	floor = |cell| match (on_path.contains(cell), Set.contains(maze.mud, cell)) {
		(True, True) => "~o~"
		(True, False) => " o "
		(False, True) => "~~~"
		(False, False) => "   "
	}
	is_open = |cell, direction| Set.contains(maze.doors, (cell, step(cell, direction)))
	var $lines = ["+${"---+".repeat(width.to_u64_wrap())}"]
	for row in all_cells.chunks_of(width.to_u64_wrap()) {
		rooms = row.map(|cell| "${floor(cell)}${if is_open(cell, East) " " else "|"}")
		walls = row.map(|cell| if is_open(cell, South) "   +" else "---+")
		$lines = $lines.append("|${Str.join_with(rooms, "")}").append("+${Str.join_with(walls, "")}")
	}
	Str.join_with($lines, "\n")
}

report! = |title, maze, path| {
	steps = List.drop_first(path, 1)
	total : U64
	total = steps.map(|cell| effort(maze, cell)).sum()
	echo!("${title}: ${steps.len().to_str()} steps, effort ${total.to_str()}\n")
	echo!("${draw(maze, path)}\n\n")
}

## How many cells have each number of exits.
census = |maze| {
	counts = all_cells.fold(
		Dict.empty(),
		|dict, cell| dict.update(exits(maze, cell).len(), |count| Ok((count ?? 0.U64) + 1)),
	)
	counts.to_list().sort_with(|(a, _), (b, _)| a.order_relative_to(b))
}

expect neighbours(start).len() == 2
expect dig(1).doors.len() == 2 * (all_cells.len() - 1)

main! = |args| {
	seed = match args {
		[text] => U64.from_str(text)?
		_ => 1
	}
	with_shortcuts = dig(seed) |> times(40, add_shortcut)?
	maze = with_shortcuts |> times(9, add_mud)?
	report!("Shortest", maze, shortest(maze)?)
	report!("Easiest", maze, easiest(maze)?)
	for (doors, cells) in census(maze) {
		echo!("${cells.to_str()} cells have ${doors.to_str()} ${if doors == 1 "exit" else "exits"}\n")
	}
	Ok({})
}
