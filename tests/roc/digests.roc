bytes = "terrace".repeat(400).to_utf8()

expect Crypto.SHA256.hash(bytes).to_hex() == "5b3d1722fcd8a325ff8751e89ab32b227e0504b90c7baf149faa114ac2f86933"
expect Crypto.BLAKE3.hash([]).to_hex() == "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"
expect Crypto.SHA256.hash_chunks(bytes.chunks_of(100).iter()) == Crypto.SHA256.hash(bytes)
expect Crypto.BLAKE3.hash_chunks(bytes.chunks_of(100).iter()) == Crypto.BLAKE3.hash(bytes)

digest = Crypto.BLAKE3.hash(bytes)

expect Crypto.BLAKE3.Digest.from_hex(digest.to_hex().with_ascii_uppercased()) == Ok(digest)
expect Crypto.BLAKE3.Digest.from_hex("0g".repeat(32)) == Err(InvalidHex({ index: 1, byte: 'g' }))
expect Crypto.BLAKE3.Digest.from_bytes([0]) == Err(WrongLength({ expected: 32, actual: 1 }))
