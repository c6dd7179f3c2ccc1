## The where aliases that every program can name without a qualifier.
WhereAliases :: [].{
	item.Sort : where [item.order_relative_to : item, item -> [Before, Same, After]]
}
