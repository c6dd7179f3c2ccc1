## Cryptographic digests.
Crypto :: [].{
	DigestBytesErr := [WrongLength({ expected : U64, actual : U64 })].{
		is_eq : _
	}

	DigestHexErr := [WrongLength({ expected : U64, actual : U64 }), InvalidHex({ index : U64, byte : U8 })].{
		is_eq : _
	}

	SHA256 :: [].{
		hash : List(U8) -> Digest
		hash = |bytes| Hasher.empty().write(bytes).finish()

		hash_chunks : Iter(List(U8)) -> Digest
		hash_chunks = |chunks| chunks.fold(Hasher.empty(), Hasher.write).finish()

		Hasher :: { state : List(U8) }.{
			empty : () -> Hasher
			empty = || { state: [] }

			write : Hasher, List(U8) -> Hasher
			write = |hasher, bytes| { state: Primitive.rt_sha256_write(hasher.state, bytes) }

			finish : Hasher -> Digest
			finish = |hasher| { bytes: Primitive.rt_sha256_finish(hasher.state) }
		}

		Digest :: { bytes : List(U8) }.{
			is_eq : _

			to_hash : _

			to_bytes : Digest -> List(U8)
			to_bytes = |digest| digest.bytes

			from_bytes : List(U8) -> Try(Digest, Crypto.DigestBytesErr)
			from_bytes = |bytes| Ok({ bytes: Crypto._whole_digest(bytes)? })

			to_hex : Digest -> Str
			to_hex = |digest| Digits.to_hex(digest.bytes)

			from_hex : Str -> Try(Digest, Crypto.DigestHexErr)
			from_hex = |text| Ok({ bytes: Crypto._from_hex(text)? })

			to_inspect : Digest -> Str
			to_inspect = |digest| "SHA256.Digest(${digest.to_hex()})"
		}
	}

	BLAKE3 :: [].{
		hash : List(U8) -> Digest
		hash = |bytes| Hasher.empty().write(bytes).finish()

		hash_chunks : Iter(List(U8)) -> Digest
		hash_chunks = |chunks| chunks.fold(Hasher.empty(), Hasher.write).finish()

		Hasher :: { state : List(U8) }.{
			empty : () -> Hasher
			empty = || { state: [] }

			write : Hasher, List(U8) -> Hasher
			write = |hasher, bytes| { state: Primitive.rt_blake3_write(hasher.state, bytes) }

			finish : Hasher -> Digest
			finish = |hasher| { bytes: Primitive.rt_blake3_finish(hasher.state) }
		}

		Digest :: { bytes : List(U8) }.{
			is_eq : _

			to_hash : _

			to_bytes : Digest -> List(U8)
			to_bytes = |digest| digest.bytes

			from_bytes : List(U8) -> Try(Digest, Crypto.DigestBytesErr)
			from_bytes = |bytes| Ok({ bytes: Crypto._whole_digest(bytes)? })

			to_hex : Digest -> Str
			to_hex = |digest| Digits.to_hex(digest.bytes)

			from_hex : Str -> Try(Digest, Crypto.DigestHexErr)
			from_hex = |text| Ok({ bytes: Crypto._from_hex(text)? })

			to_inspect : Digest -> Str
			to_inspect = |digest| "BLAKE3.Digest(${digest.to_hex()})"
		}
	}

	_whole_digest : List(U8) -> Try(List(U8), Crypto.DigestBytesErr)
	_whole_digest = |bytes| if bytes.len() == 32 Ok(bytes) else Err(WrongLength({ expected: 32, actual: bytes.len() }))

	_from_hex : Str -> Try(List(U8), Crypto.DigestHexErr)
	_from_hex = |text| {
		actual = text.count_utf8_bytes()
		if actual != 64 {
			return Err(WrongLength({ expected: 64, actual }))
		}
		nibble = |index| {
			byte = Primitive.str_byte(text, index)
			Try.map_err(Digits.from_hex(byte), |_| Crypto.DigestHexErr.InvalidHex({ index, byte }))
		}
		List.from_iter(U64.until(0, 32)).map_try(|index| Ok(nibble(index * 2)? * 16 + nibble(index * 2 + 1)?))
	}
}
