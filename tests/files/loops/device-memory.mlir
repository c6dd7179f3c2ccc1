// The interpreter keeps the device's memory apart from the host's.
// RUN: terrace run %s --interpret rc
// RUN: sed 's/get %device_input/get %input/' %s | not terrace run - --interpret rc 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: sed 's/get %result/get %device_input/' %s | not terrace run - --interpret rc 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: sed 's/%result = gpu.download.*/gpu.free %written/; s/%result/%output/' %s \
// RUN:   | not terrace run - --interpret rc 2>&1 | FileCheck %s --check-prefix=SHARED
// HOST: the device accesses a list in the host's memory
// DEVICE: the host accesses a list in the device's memory
// SHARED: a shared device list that has been written is freed, and not downloaded
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.finished = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @main() -> i32 {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %status = arith.constant 0 : i32
    %wrong_status = arith.constant 3 : i32
    %input = list.of (%status) : list<i32>
    %output = list.of (%wrong_status) : list<i32>
    %device_input = gpu.upload shared %input : list<i32>
    %device_output = gpu.upload shared %output : list<i32>
    %written = gpu.launch %device_output, %one, %one -> list<i32> (%list: list<i32>, %row: i64, %column: i64) {
      %item = proved.get %device_input[%column] : i32
      array.store %list[%column], %item
      %true = arith.constant 1 : i1
      flow.yield %true
    }
    %has_succeeded = gpu.wait
    %result = gpu.download %output, %written : list<i32>
    %copied = proved.get %result[%zero] : i32
    gpu.free %device_input
    rc.dec %input
    rc.dec %result
    flow.return %copied
  }
}
