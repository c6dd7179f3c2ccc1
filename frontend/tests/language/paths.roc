# A nested type needs no qualifier elsewhere in its file.
Deck :: [].{
	Suit : [Hearts, Spades]
	Card := { suit : Suit }.{
		Face := [Up]
	}
}

trump : Suit
trump = Spades

dealt : (Card, Face)
dealt = (Card.{ suit: trump }, Face.Up)

expect dealt.0.suit == Spades

# A nested type hides an outer one only for what it has itself.
Light :: [].{
	Light : [On, Off]

	initial : Light.Light
	initial = Off

	flip : Light -> Light
	flip = |light| if light == On Off else On

	flipped = Light.flip(Light.initial)
}

expect Light.flipped == On

Table :: [].{
	Deck : List(Deck.Card)

	empty : Deck
	empty = []
}

expect Table.empty.is_empty()

# A module's name may qualify its type.
Coin := [Heads].{
	toss : () -> Coin.Coin
	toss = || Coin.Coin.Heads
}

expect Str.inspect(Coin.Coin.toss()) == "Heads"

# While a nested alias with its outer type's name is expanded, paths go through the outer type.
Queue :: [].{
	Queue : { first : Queue.Entry }
	Entry : { weight : Queue.Weight }
	Weight : U64

	get_weight : Queue.Queue -> U64
	get_weight = |queue| queue.first.weight
}

expect Queue.get_weight({ first: { weight: 6 } }) == 6

# A tag with its type's name is the receiver of a method call.
Clock := [Clock].{
	add = |_clock, hours| hours + 12
}

expect Clock.Clock.add(1) == 13
