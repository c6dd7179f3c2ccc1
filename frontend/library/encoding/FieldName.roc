## One field of the record that a derived parser is reading.
FieldName(_shape) :: { name : Str, index : U64 }.{
	name : FieldName(_shape) -> Str
	name = |field| field.name

	## All the fields of that record.
	FieldNames(_shape) :: { names : List(Str) }.{
		rename_fields : FieldNames(_shape), (Str -> Str) -> FieldNames(_shape)
		rename_fields = |fields, rename| { names: fields.names.map(rename) }

		shortest_name : FieldNames(_shape) -> U64
		shortest_name = |fields| fields.names.map(Str.count_utf8_bytes).min() ?? 0

		longest_name : FieldNames(_shape) -> U64
		longest_name = |fields| fields.names.map(Str.count_utf8_bytes).max() ?? 0

		iter : FieldNames(_shape) -> Iter(FieldName(_shape))
		iter = |fields| fields.names.map_with_index(|text, index| FieldName.{ name: text, index }).iter()

		## The fields whose names are this many bytes long.
		for_size : FieldNames(_shape), U64 -> Iter(FieldName(_shape))
		for_size = |fields, size| fields.iter().keep_if(|field| field.name().count_utf8_bytes() == size)
	}
}
