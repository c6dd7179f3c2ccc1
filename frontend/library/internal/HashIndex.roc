## The index of a hash table whose entries live in a list of their own: open addressing with linear probing.
##
## A slot is zero when vacant. Otherwise it holds the top half of the entry's hash above the entry's position plus one.
## Those hash bits also choose the slot where probing starts, so growing and removing never hash a key again.
## The number of slots is a power of two, and at least half of them are vacant.
HashIndex :: { slots : List(U64) }.{
	## One vacant slot, so that a search needs no test for an empty table.
	empty : () -> HashIndex
	empty = || { slots: [0] }

	## How many entries fit before the index grows.
	capacity : HashIndex -> U64
	capacity = |index| index.slots.len() // 2

	with_capacity : U64 -> HashIndex
	with_capacity = |count| empty().reserve(count)

	## An index of distinct entries that have these hashes.
	of_hashes : List(U64) -> HashIndex
	of_hashes = |hashes| {
		vacant = with_capacity(hashes.len()).slots
		{ slots: hashes.fold_with_index(vacant, |slots, hash, position| insert_word(slots, encode(hash, position))) }
	}

	## Makes room for `count` entries in all.
	reserve : HashIndex, U64 -> HashIndex
	reserve = |index, count| if count <= index.capacity() index else grow(index, count)

	grow : HashIndex, U64 -> HashIndex
	grow = |index, count| {
		_ = Primitive.no_inline()
		if count > 0x8000_0000 {
			crash "A Dict or Set can hold at most 2147483648 entries"
		}
		# A table that keeps growing quadruples while it fits in the caches, so that it is rebuilt half as often.
		least_count = if index.capacity() >= 16 and index.capacity() <= 8192 index.slots.len() * 2 else 4
		size = 1.U64.shl_wrap(65 - (count.max(least_count) - 1).count_leading_zero_bits())
		# Inserting a vacant word changes nothing, and costs less than a mispredicted test for it.
		{ slots: index.slots.fold(List.repeat(0, size), insert_word) }
	}

	clear : HashIndex -> HashIndex
	clear = |index| { slots: index.slots.map(|_| 0) }

	## Finds the entry with this hash for whose position `is_match` holds, or else returns the slot where it would go, and the hash.
	find : HashIndex, U64, (U64 -> Bool) -> [Found(U64, U64), Vacant(U64, U64)]
	find = |{ slots }, hash, is_match| {
		var $slot = home(slots, hash)
		var $word = Primitive.list_item(slots, $slot)
		while $word != 0 {
			if $word.bitwise_xor(hash).shr_wrap(32) == 0 and is_match(position_in($word)) {
				return Found($slot, position_in($word))
			}
			$slot = after(slots, $slot)
			$word = Primitive.list_item(slots, $slot)
		}
		Vacant($slot, hash)
	}

	## Adds an entry to `count` others, given the slot that `find` reported as vacant.
	add : HashIndex, U64, U64, U64, U64 -> HashIndex
	add = |index, count, slot, hash, position|
		if count < index.capacity() {
			index.point(slot, hash, position)
		} else {
			{ slots: insert_word(grow(index, count + 1).slots, encode(hash, position)) }
		}

	## Points a slot at the entry with this hash and position.
	point : HashIndex, U64, U64, U64 -> HashIndex
	point = |{ slots }, slot, hash, position| { slots: Primitive.list_set(slots, slot, encode(hash, position)) }

	## Records that the entry with this hash has moved.
	move : HashIndex, U64, U64, U64 -> HashIndex
	move = |index, hash, from, to| match index.find(hash, |position| position == from) {
		Found(slot, _) => index.point(slot, hash, to)
		Vacant(_, _) => index
	}

	## Vacates a slot, and moves back each later entry that the gap would cut off from its home.
	remove : HashIndex, U64 -> HashIndex
	remove = |{ slots }, slot| {
		mask = slots.len() - 1
		var $gap = slot
		var $slot = after(slots, slot)
		var $slots = slots
		var $word = Primitive.list_get($slots, $slot)
		while $word != 0 {
			if $slot.minus_wrap(home($slots, $word)).bitwise_and(mask) >= $slot.minus_wrap($gap).bitwise_and(mask) {
				$slots = Primitive.list_set($slots, $gap, $word)
				$gap = $slot
			}
			$slot = after($slots, $slot)
			$word = Primitive.list_get($slots, $slot)
		}
		{ slots: Primitive.list_set($slots, $gap, 0) }
	}

	insert_word : List(U64), U64 -> List(U64)
	insert_word = |slots, word| {
		var $slot = home(slots, word)
		while Primitive.list_get(slots, $slot) != 0 {
			$slot = after(slots, $slot)
		}
		Primitive.list_set(slots, $slot, word)
	}

	## Scaling keeps the slots in hash order, so growing reads and writes them almost in sequence.
	home : List(U64), U64 -> U64
	home = |slots, hash| hash.shr_wrap(32).times_wrap(slots.len()).shr_wrap(32)

	after : List(U64), U64 -> U64
	after = |slots, slot| slot.plus_wrap(1).bitwise_and(slots.len().minus_wrap(1))

	encode : U64, U64 -> U64
	encode = |hash, position| hash.bitwise_and(0xFFFF_FFFF_0000_0000).bitwise_or(position.plus_wrap(1))

	position_in : U64 -> U64
	position_in = |word| word.bitwise_and(0xFFFF_FFFF).minus_wrap(1)
}
