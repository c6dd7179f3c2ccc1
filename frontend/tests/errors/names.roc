Counter := { count : U64 }.{
	increment = |counter| Counter.{ count: counter.count + 1 }
}

counter : Counter
counter = { count: 0 }

a = countr
b = counter.incremnt()
c = counter.cuont
d = counter.increment
e = Lst.len([])
f = List.lenght([])
g = counter == counter
h = "a" + "b"
i = Ok(1).is_ok()
j = { run: |x| x }.run(1)
k = (1, 2).2

Wrong : List(U8, U8)
Loop : List(Loop)
Free := [Hold(a)]

early = late
late = early

missing : Str
l = missing

Left :: [].{ Side : U8 }
Right :: [].{ Side : Str }

side : Side
side = 1
