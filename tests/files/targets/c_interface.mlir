// RUN: split-file %s %t
// RUN: terrace run %t/libc.mlir | FileCheck %s --check-prefix=LIBC
// RUN: cc -c %t/back.c -o %t/back.o && terrace build %t/back.mlir --link %t/back.o -o %t/back && %t/back | FileCheck %s --check-prefix=BACK
// RUN: not terrace run %t/back.mlir 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not terrace run %t/libc.mlir --interpret hl 2>&1 | FileCheck %s --check-prefix=INTERPRETED
// RUN: terrace build %t/awkward.mlir --emit obj -o %t/awkward.o --header %t/awkward.h && FileCheck %s --check-prefix=HEADER < %t/awkward.h
// RUN: for language in c c++; do cc -x $language -Wall -Wextra -pedantic -Werror -fsyntax-only %t/awkward.h || exit; done
// RUN: terrace lower %t/awkward.mlir --to rc -o %t/rc.mlir && terrace build %t/rc.mlir --emit obj -o %t/rc.o --header %t/rc.h && cmp %t/rc.h %t/awkward.h
// RUN: for case in mismatch recursive function keyword; do not terrace lower %t/$case.mlir --to hl; done 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: terrace extract %t/awkward.mlir --func same | terrace lower - --to rc -o /dev/null
// RUN: terrace extract examples/hosts/Stock.roc --func stock_empty | terrace lower - --to rc -o /dev/null
// RUN: terrace lower %t/module.roc --to hl 2>&1 | FileCheck %s --check-prefix=ROC
// RUN: not terrace build %t/awkward.mlir -o %t/exe 2>&1 | FileCheck %s --check-prefix=LIBRARY

// LIBC: -3 and 2
// BACK: from Terrace, through C
// ABSENT: error: {{.*}}call_back
// INTERPRETED: error: calling C from the interpreter is not supported

// HEADER: typedef struct awkward_Odd_one {
// HEADER-NEXT: uint8_t int_;
// HEADER-NEXT: terrace_str _0;
// HEADER-NEXT: terrace_dec a_b;
// HEADER-NEXT: bool a_b_{{[0-9]+}};
// HEADER: /* Consumes `class_`. The caller owns the result. */
// HEADER-NEXT: awkward_Odd_one same(awkward_Odd_one class_);

// REFUSED: error: this exports (i32) -> i32, but @f is (i64) -> i64
// REFUSED: error: passing this type to C is not supported: `Ints` contains itself; put it in a box
// REFUSED: error: passing this type to C is not supported: it holds a function
// REFUSED: error: `double` is not a name that C allows

// ROC-DAG: c.export @module_length(distance: @Meters = {value: ui16}, argument_1: {{.*}}) -> [Err([TooFar]), Ok(list<dec>)]
// ROC-DAG: warning: `same` is not exported: its annotation has type variables
// ROC-DAG: warning: `apply` is not exported: it holds a function
// LIBRARY: error: a library has no function @main

//--- libc.mlir
c.import @divide(a: i64, b: i64) -> {quotient: i64, remainder: i64} as "lldiv"

hl.func @main() -> {} {
  %a = arith.constant 17 : i64
  %b = arith.constant -5 : i64
  %both = c.call @divide(%a, %b) : {quotient: i64, remainder: i64}
  %done = hl.record () : {}
  hl.match %both {
    {quotient: -3, remainder: 2} => {
      %text = hl.literal "-3 and 2" : str
      io.write %text
    }
  }
  hl.return %done
}

//--- back.mlir
c.import @call_back(text: str) -> str
c.export @finish(text: str) -> str

hl.func @finish(%text: str) -> str {
  %end = hl.literal ", through C, and back again" : str
  %whole = str.concat %text, %end
  hl.return %whole
}

hl.func @main() -> {} {
  %start = hl.literal "from Terrace" : str
  %text = c.call @call_back(%start) : str
  io.write %text
  %done = hl.record () : {}
  hl.return %done
}

//--- back.c
typedef struct { void *words[3]; } text;
text finish(text), terrace_str_share(const text *);
text call_back(text start) { return finish(terrace_str_share(&start)); }

//--- awkward.mlir
hl.type @"Odd one" = {int: i8, 0: str, "a b": i128, a_b: i1, nothing: {}, never: [], kind: [default({}), "*/"(i8, {})]}
c.export @same(class: @"Odd one" = {int: ui8, 0: str, "a b": dec, a_b: i1, nothing: {}, never: [], kind: [default({}), "*/"(i8, {})]}) -> @"Odd one" = {int: ui8, 0: str, "a b": dec, a_b: i1, nothing: {}, never: [], kind: [default({}), "*/"(i8, {})]}
c.import @units(all: list<{}>, boxes: list<box<i8>>) -> {}

hl.func @same(%it: @"Odd one") -> @"Odd one" {
  hl.return %it
}

//--- mismatch.mlir
c.export @f(x: ui32) -> i32
hl.func @f(%x: i64) -> i64 { hl.return %x }

//--- recursive.mlir
hl.type @Ints = [Nil, Cons(i64, @Ints)]
c.import @f(x: @Ints) -> {}

//--- function.mlir
c.import @f(x: box<(i8) -> i8>) -> {}

//--- keyword.mlir
c.import @double(x: i8) -> i8

//--- module.roc
Meters := U16

length : Meters, (I8, U8) -> Try(List(Dec), [TooFar])
length = |distance, _| {
	_ = distance
	Ok([1.5])
}

same : a -> a
same = |it| it

apply : (U8 -> U8) -> U8
apply = |f| f(1)
