// A closure, a map, a fold and a guard, over a list of strings.
hl.func @describe(%length: i64, %long: i64) -> str {
  %text = hl.match %length -> str {
    0 => {
      %empty = hl.literal "empty" : str
      hl.yield %empty
    }
    _ => {
      %is_long = arith.cmpi uge, %length, %long : i64
      hl.guard %is_long
      %long_word = hl.literal "long" : str
      hl.yield %long_word
    }
    %short => {
      %digits = rt.call @u64_to_str(%short) : str
      hl.yield %digits
    }
  }
  hl.return %text
}

hl.func @main() -> {} {
  %words = hl.literal ["one", "", "terrace", "four"] : list<str>
  %long = arith.constant 5 : i64
  %describe = hl.lambda (%word: str) {
    %length = str.len %word
    %text = hl.call @describe(%length, %long) : str
    hl.return %text
  } : (str) -> str
  %descriptions = hl.map %words -> list<str> (%word: str, %index: i64) {
    %description = hl.apply %describe(%word) : str
    hl.yield %description
  }
  %start = hl.literal "" : str
  %report = hl.fold %descriptions, %start -> str (%so_far: str, %description: str, %index: i64) {
    %newline = hl.literal "\n" : str
    %longer = str.concat %so_far, %description
    %line = str.concat %longer, %newline
    hl.yield %line
  }
  io.write %report
  %unit = hl.record () : {}
  hl.return %unit
}
