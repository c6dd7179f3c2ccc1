# RUN: terrace lower %s --to asm --target x86_64 | FileCheck %s --check-prefix=ASM
# RUN: terrace build %s -O1 -o %t && %t 61 | FileCheck %s
# RUN: %t 62 | FileCheck %s --check-prefix=HIGHEST
# RUN: not %t 63 2>&1 | FileCheck %s --check-prefix=OVERFLOW
# RUN: not terrace run %s --interpret rc --verify-each -- 200 2>&1 | FileCheck %s --check-prefix=OVERFLOW

# ASM-COUNT-4: vpaddusb
# CHECK: Ok(251) Ok(251)
# HIGHEST: Ok(255) Ok(255)
# OVERFLOW: overflow
main! = |args| {
	peak = U8.from_str(args.get(0)?)?
	items = List.from_iter((0.U64..<300).iter().map(|i| if i == 150 peak else i.to_u8_wrap() % 4))
	sums = items.map(|item| (item + item) + (item + 7) + item)
	echo!("${Str.inspect(sums.get(150))} ${Str.inspect(sums.max())} ${Str.inspect(items.first())}\n")
	Ok({})
}
