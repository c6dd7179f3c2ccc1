## A bottom-up merge sort: O(n log n) comparisons on any input, and one spare buffer.
MergeSort :: [].{
	## `stays_first(earlier, later)` says whether two items keep their order.
	sort : List(a), (a, a -> Bool) -> List(a)
	sort = |list, stays_first| {
		count = list.len()
		if count > 2 and is_sorted(list, stays_first) {
			return list
		}
		var $width = 2.U64
		var $source = sort_pairs(list, stays_first)
		# The first write to this second reference makes the spare buffer.
		var $target = $source
		while $width < count {
			merged = merge_runs($source, $target, $width, stays_first)
			$target = $source
			$source = merged
			$width = $width * 2
		}
		$source
	}

	## Computes each item's key once, and moves each item once.
	sort_by_key : List(a), (a -> key), (key, key -> Bool) -> List(a)
	sort_by_key = |list, get_key, stays_first| {
		keys = list.map_with_index(|item, index| (get_key(item), index))
		sort(keys, |(a, _), (b, _)| stays_first(a, b)).map(|(_, index)| Primitive.list_item(list, index))
	}

	is_sorted : List(a), (a, a -> Bool) -> Bool
	is_sorted = |list, stays_first| {
		for index in 1..<list.len() {
			if !stays_first(Primitive.list_get(list, index - 1), Primitive.list_get(list, index)) {
				return False
			}
		}
		True
	}

	sort_pairs : List(a), (a, a -> Bool) -> List(a)
	sort_pairs = |list, stays_first| {
		var $list = list
		for pair_index in 0..<(list.len() // 2) {
			index = pair_index.times_wrap(2)
			is_ordered = stays_first(Primitive.list_item($list, index), Primitive.list_item($list, index.plus_wrap(1)))
			$list = Primitive.list_swap($list, index, index.plus_wrap(if is_ordered 0 else 1))
		}
		$list
	}

	## Merges each pair of sorted runs of `source` over the same indices of `target`.
	merge_runs : List(a), List(a), U64, (a, a -> Bool) -> List(a)
	merge_runs = |source, target, width, stays_first| {
		# Returns 1 if two items keep their order and otherwise 0, and the one that belongs nearer the chosen end.
		choose = |left, right, is_front| {
			earlier = Primitive.list_item(source, left)
			later = Primitive.list_item(source, right)
			is_ordered = stays_first(earlier, later)
			(if is_ordered 1.U64 else 0, Primitive.list_item(source, if is_ordered == is_front left else right))
		}
		count = source.len()
		var $target = target
		var $start = 0.U64
		while $start < count {
			middle = count.min($start.plus_wrap(width))
			end = count.min(middle.plus_wrap(width))
			var $left = $start
			var $right = middle
			var $left_end = middle
			var $right_end = end
			# The two ends are independent, so their loads overlap. Neither can leave a run: the right one is no longer.
			for offset in 0..<end.minus_wrap(middle) {
				(left_advance, least) = choose($left, $right, True)
				(right_retreat, greatest) = choose($left_end.minus_wrap(1), $right_end.minus_wrap(1), False)
				$target = Primitive.list_set($target, $start.plus_wrap(offset), least)
				$target = Primitive.list_set($target, end.minus_wrap(1).minus_wrap(offset), greatest)
				$left = $left.plus_wrap(left_advance)
				$right = $right.plus_wrap(1).minus_wrap(left_advance)
				$right_end = $right_end.minus_wrap(right_retreat)
				$left_end = $left_end.minus_wrap(1).plus_wrap(right_retreat)
			}
			# Under an inconsistent order, both ends can take one item. Merging from one end still permutes the items.
			if $left > $left_end or $right > $right_end {
				$left = $start
				$right = middle
				$left_end = middle
				$right_end = end
			}
			while $left < $left_end or $right < $right_end {
				(left_advance, least) = if $right == $right_end {
					(1, Primitive.list_item(source, $left))
				} else if $left == $left_end {
					(0, Primitive.list_item(source, $right))
				} else {
					choose($left, $right, True)
				}
				$target = Primitive.list_set($target, $left.plus_wrap($right).minus_wrap(middle), least)
				$left = $left.plus_wrap(left_advance)
				$right = $right.plus_wrap(1).minus_wrap(left_advance)
			}
			$start = end
		}
		$target
	}
}
