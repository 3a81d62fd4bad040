// Each pass alone, on a little IR.
#include "run_hostc.hpp"

namespace test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kPrimitives = R"(
  declare i32 @__gpushim_thread_idx(i32)
  declare i32 @__gpushim_block_dim(i32)
  declare i32 @__gpushim_grid_dim(i32)
  declare i32 @__gpushim_column()
  declare ptr @__gpushim_shared()
  declare void @__gpushim_barrier()
  declare void @__gpushim_sync_warp(i32)
)";

// The definitions that the pass leaves. `body` is that of @kernel(ptr %p, i32 %n), in which %t is the lane.
std::string after(const std::string& pass, const std::string& body, const std::string& before = "",
                  const std::string& block = "8") {
  const std::string input = std::string(kPrimitives) + before +
                            "\ndefine void @kernel(ptr %p, i32 %n) \"gpushim-max-threads\"=\"1024\" {\n"
                            "entry:\n%t = call i32 @__gpushim_column()\n" +
                            body + "\nret void\n}\n";
  const gpushim::Finished finished = run_hostc({"--cpu=x86-64-v3", "--pass=" + pass, "--block=" + block}, input);
  EXPECT_EQ(finished.errors, "");
  std::istringstream lines(finished.output);
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("declare")) kept += line + "\n";
  }
  return kept;
}

auto Lacks(const char* text) { return Not(HasSubstr(text)); }

TEST(Retarget, MarksSharedVariablesAndMergesDynamicOnes) {
  EXPECT_THAT(after("retarget", "store i8 0, ptr addrspace(3) @a\nstore i8 1, ptr addrspace(3) @b",
                    "@a = external addrspace(3) global [0 x i8]\n@b = external addrspace(3) global [0 x i8]"),
              AllOf(HasSubstr("section \"gpushim.shared\""), ContainsRegex("store i8 1, [^\n]*@a")));
}

TEST(CutIntoPieces, PassesValuesThroughAFrameAndLeavesShortFunctionsAlone) {
  std::string body = "br label %long\nlong:\n";
  EXPECT_THAT(after("cut_into_pieces", body), Lacks("musttail"));
  for (int i = 0; i < 6000; ++i) body += "store i32 %t, ptr %p\n";
  EXPECT_THAT(after("cut_into_pieces", body), AllOf(HasSubstr("alloca [16 x i8]"), HasSubstr("musttail call")));
}

TEST(NumberFunctions, MakesCallsDirect) {
  EXPECT_THAT(
      after("number_functions", "store ptr @f, ptr %p\ncall void %p()", "define void @f() { ret void }"),
      AllOf(HasSubstr("store ptr inttoptr (i64 16 to ptr)"), HasSubstr("call void @f()"), Lacks("call void %p")));
}

TEST(MarkForInlining, DropsRestrictAroundBarriersOnly) {
  const std::string functions = R"(
    define void @waits(ptr noalias %p) { call void @__gpushim_barrier() ret void }
    define void @recurs(ptr noalias %p) { call void @recurs(ptr %p) ret void })";
  EXPECT_THAT(after("mark_for_inlining", "", functions), AllOf(HasSubstr("alwaysinline\ndefine void @waits(ptr %p)"),
                                                               HasSubstr("\n\ndefine void @recurs(ptr noalias %p)")));
}

TEST(MatchGpuArithmetic, ClampsOnlyUnknownShifts) {
  EXPECT_THAT(after("match_gpu_arithmetic", "%a = shl i32 1, %n"), HasSubstr("icmp ule i32 %n, 31"));
  EXPECT_THAT(after("match_gpu_arithmetic", "%a = shl i32 %n, 31"), Lacks("select"));
}

TEST(ExpandMemoryCalls, CopiesAStructInPieces) {
  EXPECT_THAT(
      after("expand_memory_calls", "call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 8 @s, i64 12, i1 false)",
            "@s = global [3 x i32] poison"),
      AllOf(HasSubstr("store i32"), Lacks("memcpy")));
}

TEST(FuseMultiplyAdd, NeedsLeaveFromBothOperations) {
  const std::string start = "%x = load float, ptr %p\n%a = fmul contract float %x, %x\n";
  EXPECT_THAT(after("fuse_multiply_add", start + "%b = fsub contract float %x, %a"),
              AllOf(HasSubstr("fmuladd"), HasSubstr("fneg")));
  EXPECT_THAT(after("fuse_multiply_add", start + "%b = fsub float %x, %a"), AllOf(Lacks("fmuladd"), Lacks("contract")));
}

TEST(CallServices, ReportsATrap) {
  EXPECT_THAT(after("call_services", "call void @llvm.trap()"),
              AllOf(HasSubstr("call void @gpushim.fail"), Lacks("llvm.trap")));
}

TEST(PassThreadContext, HandsIdsToARecursiveFunction) {
  const std::string function = "define i32 @f() { %id = call i32 @__gpushim_thread_idx(i32 0) ret i32 %id }";
  EXPECT_THAT(after("pass_thread_context", "call i32 @f()", function),
              ContainsRegex("define internal i32 @f\\(ptr %0\\) \\{[^}]*load i32"));
}

TEST(FixBlockSize, FoldsSizesAndIdsOfUnitAxes) {
  const std::string body =
      "%x = call i32 @__gpushim_block_dim(i32 0)\n%y = call i32 @__gpushim_thread_idx(i32 1)\n%s = add i32 %x, %y";
  EXPECT_THAT(after("fix_block_size", body, "", "96"), HasSubstr("add i32 96, 0"));
}

TEST(LowerThreadIds, LetsYPlayXInAThinBlock) {
  EXPECT_THAT(after("lower_thread_ids", "%y = call i32 @__gpushim_thread_idx(i32 1)\nstore i32 %y, ptr %p", "", "1,64"),
              AllOf(HasSubstr("@__gpushim_gang(i32 0)"), Lacks("thread_idx")));
}

constexpr const char* kStridingLoop = R"(
    %step = call i32 @__gpushim_grid_dim(i32 0)
    br label %loop
  loop:
    %i = phi i32 [%t, %entry], [%next, %loop]
    store i32 %i, ptr %p
    %next = add i32 %i, %step
    %more = icmp slt i32 %next, %n
    br i1 %more, label %loop, label %done
  done:)";

TEST(RebaseInductions, LeavesAScalarInTheLoop) {
  EXPECT_THAT(after("rebase_inductions", kStridingLoop),
              AllOf(HasSubstr("phi i32 [ 0, %entry ]"), HasSubstr("add i32 %t, ")));
}

TEST(InterleaveGridStrides, AddsABarrierToEachTurn) {
  EXPECT_THAT(after("interleave_grid_strides", kStridingLoop),
              HasSubstr("call void @__gpushim_barrier()\n  br label %loop"));
}

TEST(YieldInSpinLoops, TellsALockFromATicketCounter) {
  const auto loop = [](const std::string& operation) {
    return "br label %loop\nloop:\n%old = atomicrmw " + operation +
           " ptr %p, i32 1 monotonic\n%again = icmp ne i32 %old, %n\nbr i1 %again, label %loop, label %done\ndone:";
  };
  EXPECT_THAT(after("yield_in_spin_loops", loop("xchg")), HasSubstr("@__gpushim_yield"));
  EXPECT_THAT(after("yield_in_spin_loops", loop("add")), Lacks("@__gpushim_yield"));
}

// Odd and even lanes run `odd` and `even`, and then all run `both`.
std::string branches(const std::string& odd, const std::string& even, const std::string& both = "") {
  return "%c = trunc i32 %t to i1\nbr i1 %c, label %odd, label %even\nodd:\n" + odd + "\nbr label %both\neven:\n" +
         even + "\nbr label %both\nboth:\n" + both;
}

TEST(LetLanesMeet, ActsOnlyOnCallsInBothArms) {
  const std::string sync = "call void @__gpushim_sync_warp(i32 -1)";
  EXPECT_THAT(after("let_lanes_meet", branches(sync, sync)), HasSubstr("call i1 @gpushim.meet"));
  EXPECT_THAT(after("let_lanes_meet", branches(sync, "", sync)), Lacks("gpushim.meet"));
}

TEST(PlaceSharedVariables, PutsDynamicMemoryLast) {
  const std::string variables = R"(
    @dynamic = external global [0 x i8], section "gpushim.shared"
    @fixed = internal global [130 x i8] poison, section "gpushim.shared")";
  EXPECT_THAT(after("place_shared_variables", "store i8 0, ptr @dynamic\nstore i8 0, ptr @fixed", variables),
              AllOf(HasSubstr("i64 256"), Lacks(", ptr @")));
}

TEST(PlacePrivateArrays, InterleavesUnlessTheAddressEscapes) {
  const std::string array = "%a = alloca [10 x i32]\n%e = getelementptr i32, ptr %a, i32 %n\nstore i32 0, ptr %e\n";
  EXPECT_THAT(after("place_private_arrays", array), AllOf(ContainsRegex("mul i64 %[^,]+, 8\n"), Lacks("alloca")));
  EXPECT_THAT(after("place_private_arrays", array + "store ptr %a, ptr %p"),
              AllOf(ContainsRegex("mul i64 %[^,]+, 40\n"), HasSubstr("store i32 0, ptr %e")));
}

TEST(SplitAtBarriers, KeepsEachValueTheCheapestWay) {
  const auto carrying = [](const std::string& value) {
    return after("split_at_barriers",
                 "%own = getelementptr i32, ptr @x, i32 %t\n%v = " + value +
                     "\ncall void @__gpushim_barrier()\nstore i32 %v, ptr %p",
                 "@x = global [8 x i32] poison");
  };
  EXPECT_THAT(carrying("mul i32 %t, 77"),
              AllOf(ContainsRegex("region1.*mul i32 %[^,]+, 77"), Lacks("__gpushim_private")));
  EXPECT_THAT(carrying("load i32, ptr @x"), AllOf(HasSubstr("__gpushim_state_in"), Lacks("__gpushim_private")));
  EXPECT_THAT(carrying("load i32, ptr %own"), HasSubstr("__gpushim_private"));
}

TEST(SplitAtBarriers, GivesTicketsOnlyIfThreadsMayPart) {
  const std::string barrier = "call void @__gpushim_barrier()";
  EXPECT_THAT(after("split_at_barriers", branches(barrier, barrier)), HasSubstr("admitted"));
  EXPECT_THAT(after("split_at_barriers", branches("", "", barrier)), Lacks("admitted"));
}

// Copies p[index] to *p, where %i is the index as 64 bits.
std::string reading(const std::string& index) {
  return index + "\n%e = getelementptr float, ptr %p, i64 %i\n%x = load float, ptr %e\nstore float %x, ptr %p";
}

TEST(FindStrides, GuardsOnlyWhatMayWrap) {
  EXPECT_THAT(after("find_strides", reading("%s = add nsw i32 %n, %t\n%i = sext i32 %s to i64")),
              AllOf(HasSubstr("strided.address(ptr %e, i64 4, ptr"), Lacks("icmp")));
  EXPECT_THAT(after("find_strides", reading("%s = add i32 %n, %t\n%i = zext i32 %s to i64")),
              HasSubstr("icmp ule i32 %n, -8"));
  EXPECT_THAT(after("find_strides", reading("%s = mul i32 %t, %t\n%i = zext i32 %s to i64")), Lacks("strided"));
}

TEST(WidenRegion, LoadsWholeVectorsAndMasksOnlyPartGangs) {
  const std::string body = reading("%i = zext i32 %t to i64");
  EXPECT_THAT(after("widen_region", body), AllOf(HasSubstr("load <8 x float>"), Lacks("masked")));
  EXPECT_THAT(after("widen_region", body, "", "12"), HasSubstr("masked.load"));
}

TEST(WidenRegion, DividesAsVectorsForLanesThatRunOneByOne) {
  EXPECT_THAT(after("widen_region", reading("%r = srem i32 %t, %n\n%i = sext i32 %r to i64")),
              AllOf(HasSubstr("cttz"), HasSubstr("srem <8 x i32>"), Lacks("srem i32")));
}

TEST(WidenRegion, CombinesAtomicsOnOneAddress) {
  EXPECT_THAT(after("widen_region", "atomicrmw add ptr %p, i32 %t monotonic"),
              AllOf(HasSubstr("reduce.add"), Lacks("cttz")));
  EXPECT_THAT(after("widen_region", "atomicrmw xchg ptr %p, i32 %t monotonic"), HasSubstr("cttz"));
}

TEST(GuardDivision, LeavesSafeConstantsAndDividesVectorsAsDoubles) {
  EXPECT_THAT(after("guard_division", "%q = sdiv i32 %n, 7"), Lacks("select"));
  EXPECT_THAT(after("guard_division", "%v = load <8 x i32>, ptr %p\n%q = srem <8 x i32> %v, %v"),
              AllOf(HasSubstr("fdiv <8 x double>"), Lacks("srem")));
}

TEST(UnlockScratchAtomics, LeavesGlobalOnes) {
  EXPECT_THAT(after("unlock_scratch_atomics",
                    "%s = call ptr @__gpushim_shared()\natomicrmw add ptr %s, i32 1 monotonic\natomicrmw or ptr %p, "
                    "i32 1 monotonic"),
              AllOf(Lacks("atomicrmw add"), HasSubstr("atomicrmw or")));
}

TEST(CallVectorMaths, UsesTheVectorFunctionForAScalarToo) {
  EXPECT_THAT(after("call_vector_maths", "call float @gpushim.maths.expf(float 1.0)",
                    "declare float @gpushim.maths.expf(float)"),
              HasSubstr("call <8 x float> @_ZGVdN8v_expf"));
}

}  // namespace
}  // namespace test
