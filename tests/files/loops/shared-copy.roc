# RUN: terrace build %s -o %t && env TERRACE_THREADS=4 %t | FileCheck %s

# The map starts the workers, which then share the copy. Its size is not a multiple of a chunk's.
main! = |args| {
	length = 3_000_001 + args.len()
	original = List.repeat({}, length).map_with_index(|_, index| index * index % 1009)
	copy = original.set(args.len(), 2000)?
	var $difference_count = 0.U64
	for index in 0..<length {
		if copy.get(index)? != original.get(index)? {
			$difference_count = $difference_count + 1
		}
	}
	# CHECK: differences: 1{{$}}
	echo!("differences: ${$difference_count.to_str()}\n")
	Ok({})
}
