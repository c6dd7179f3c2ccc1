// LLVM's tables of processors and features, which its C interface does not offer. See processors.rs.

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>

using namespace llvm;

static std::unique_ptr<MCSubtargetInfo> describe(const Target *target, const char *triple, const char *cpu,
                                                 const char *features) {
  return std::unique_ptr<MCSubtargetInfo>(target->createMCSubtargetInfo(Triple(triple), cpu, features));
}

extern "C" void terrace_llvm_names(const Target *target, const char *triple, bool of_features, void *state,
                                   void (*visit)(void *, const char *)) {
  auto info = describe(target, triple, "", "");
  if (of_features)
    for (const auto &feature : info->getAllProcessorFeatures()) visit(state, feature.Key);
  else
    for (const auto &processor : info->getAllProcessorDescriptions()) visit(state, processor.Key);
}

extern "C" bool terrace_llvm_has(const Target *target, const char *triple, const char *cpu, const char *features,
                                 const char *wanted) {
  auto info = describe(target, triple, cpu, features);
  for (const auto &feature : info->getAllProcessorFeatures())
    if (StringRef(feature.Key) == wanted) return info->hasFeature(feature.Value);
  return false;
}
