// RUN: terrace lower examples/popcount.mlir --to asm --target amdgcn --cpu tahiti | FileCheck %s --check-prefix=GCN --implicit-check-not=bcnt
// RUN: terrace lower examples/popcount.mlir --to asm --target amdgcn --cpu tonga | FileCheck %s --check-prefix=GCN --implicit-check-not=bcnt
// RUN: terrace lower examples/popcount.mlir --to asm --target r600 --cpu cypress | FileCheck %s --check-prefix=R600 --implicit-check-not=BCNT
// RUN: terrace lower examples/popcount.mlir --to asm --target nvptx64 --cpu sm_90 | FileCheck %s --check-prefix=PTX --implicit-check-not=popc.b
// RUN: terrace lower examples/popcount.mlir --to llvm-ir --target amdgcn | FileCheck %s --check-prefix=IR
// RUN: terrace lower examples/popcount.mlir --to rc --target r600 --verify-each | terrace lower - --to asm | FileCheck %s --check-prefix=R600
// RUN: terrace lower examples/popcount.mlir --to hl --generic | mlir-opt --allow-unregistered-dialect -o /dev/null
// RUN: for target in amdgcn r600; do terrace build examples/popcount.mlir -O0 --strategy baseline --target $target --emit obj -o %t || exit; done
// RUN: terrace extract examples/popcount.mlir --func loaded | terrace lower - --to asm --target nvptx64 -g | grep -c popc.b32 | grep -x 1
// RUN: not terrace lower examples/popcount.mlir --to asm 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: not terrace lower examples/popcount.mlir --to obj --target nvptx64 -o %t 2>&1 | FileCheck %s --check-prefix=OBJECT

// IR: define amdgpu_kernel void @add_popcount(ptr addrspace(1) noalias %0, ptr addrspace(1) noalias %1, ptr addrspace(4) noalias %2)
// CPU: error: there is nothing for {{.*}} in a module with only kernels
// OBJECT: error: nvptx64 has no object files

// GCN-LABEL: {{^}}uniform:
// GCN: s_bcnt1_i32_b32
// GCN-LABEL: {{^}}loaded:
// GCN: v_bcnt_u32_b32
// GCN-LABEL: {{^}}vector2:
// GCN-COUNT-2: v_bcnt_u32_b32
// GCN-LABEL: {{^}}vector4:
// GCN-COUNT-4: v_bcnt_u32_b32
// GCN-LABEL: {{^}}vector8:
// GCN-COUNT-8: v_bcnt_u32_b32
// GCN-LABEL: {{^}}vector16:
// GCN-COUNT-16: v_bcnt_u32_b32
// GCN-LABEL: {{^}}add_popcount:
// GCN-COUNT-2: v_bcnt_u32_b32
// GCN-LABEL: {{^}}add_constant:
// GCN: v_bcnt_u32_b32{{.*}}, 4{{$}}
// GCN-LABEL: {{^}}add_variable:
// GCN: v_bcnt_u32_b32{{.*}}, s{{[0-9]+$}}
// GCN-LABEL: {{^}}under_branch:
// GCN: s_bcnt1_i32_b32

// R600-LABEL: {{^}}uniform:
// R600: BCNT_INT
// R600-LABEL: {{^}}loaded:
// R600: BCNT_INT
// R600-LABEL: {{^}}vector2:
// R600-COUNT-2: BCNT_INT
// R600-LABEL: {{^}}vector4:
// R600-COUNT-4: BCNT_INT
// R600-LABEL: {{^}}vector8:
// R600-COUNT-8: BCNT_INT
// R600-LABEL: {{^}}vector16:
// R600-COUNT-16: BCNT_INT
// R600-LABEL: {{^}}add_popcount:
// R600-COUNT-2: BCNT_INT
// R600-LABEL: {{^}}add_constant:
// R600: BCNT_INT
// R600-LABEL: {{^}}add_variable:
// R600: BCNT_INT
// R600-LABEL: {{^}}under_branch:
// R600: BCNT_INT

// PTX: .target sm_90
// PTX-LABEL: .entry uniform(
// PTX: popc.b32
// PTX-LABEL: .entry loaded(
// PTX: popc.b32
// PTX-LABEL: .entry vector2(
// PTX-COUNT-2: popc.b32
// PTX-LABEL: .entry vector4(
// PTX-COUNT-4: popc.b32
// PTX-LABEL: .entry vector8(
// PTX-COUNT-8: popc.b32
// PTX-LABEL: .entry vector16(
// PTX-COUNT-16: popc.b32
// PTX-LABEL: .entry add_popcount(
// PTX-COUNT-2: popc.b32
// PTX-LABEL: .entry add_constant(
// PTX: popc.b32
// PTX-LABEL: .entry add_variable(
// PTX: popc.b32
// PTX-LABEL: .entry under_branch(
// PTX: popc.b32
