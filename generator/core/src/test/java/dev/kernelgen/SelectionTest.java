package dev.kernelgen;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.kernelgen.internal.kernel.Row;
import dev.kernelgen.internal.select.Filter;
import dev.kernelgen.internal.select.Missing;
import dev.kernelgen.internal.select.Outcomes;
import dev.kernelgen.internal.select.Selection;
import dev.kernelgen.internal.select.Selector;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** --only and --only-file. */
class SelectionTest {
  private static final Options DEVICE = Fixtures.nccl("device", "2.30.7");
  private static final Options SYMMETRIC = Fixtures.nccl("symmetric", "2.30.7");

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "coll=Reduce red=sum type=i32 proto=simple, Reduce_Sum_u32_RING_SIMPLE",
    "coll=Reduce red=max type=f16 proto=simple, Reduce_MinMax_f16_RING_SIMPLE",
    "coll=Reduce red=avg type=f32 proto=simple, Reduce_PreMulSum_f32_RING_SIMPLE",
    "coll=Reduce red=avg type=i8 proto=simple, Reduce_SumPostDiv_u8_RING_SIMPLE",
    "coll=Broadcast type=f64 proto=simple, Broadcast_RING_SIMPLE AllGatherV_RING_SIMPLE",
    "coll=ReduceScatter red=min type=i64 proto=simple, ReduceScatter_MinMax_i64_NVLS_SIMPLE ReduceScatter_MinMax_u64_RING_SIMPLE"
        + " ReduceScatter_MinMax_u64_COLLNET_DIRECT_SIMPLE ReduceScatter_MinMax_u64_PAT_SIMPLE",
  })
  void closesOverAliasesAndImpliedFunctions(String selector, String functions) {
    assertThat(Fixtures.symbols(DEVICE.only(selector)))
        .containsExactlyElementsIn(
            Stream.of(functions.split(" ")).map(name -> "ncclDevFunc_" + name).toList());
  }

  @Test
  void droppedFunctionsKeepTheirSlotsAndSayWhatToAdd() {
    SortedMap<String, String> files = Fixtures.render(DEVICE.only("coll=AlltoAll"));
    String rows = "(?s)(ncclDevFuncIdCount.*-1\\};).*";
    assertThat(files.get("host_table.cc").replaceAll(rows, "$1"))
        .isEqualTo(Fixtures.render(DEVICE).get("host_table.cc").replaceAll(rows, "$1"));
    assertThat(files.get("device_table.cu")).doesNotContain("Nop");
    assertThat(files.get("device_table.cu"))
        .contains("'coll=AllReduce red=Prod type=i32,u32' is not in this build; add it");
  }

  @Test
  void everyMessagesSelectorKeepsItsKernel() {
    Outcomes outcomes = Fixtures.arrange(DEVICE.only("coll=SendRecv")).outcomes();
    for (Row kernel : outcomes.slots()) {
      Outcomes mended =
          Outcomes.of(
              outcomes.coverage(),
              Filter.NONE,
              new Selection(
                  List.of(Selector.parse(outcomes.selectorFor(kernel), "")),
                  List.of(),
                  Missing.STOP));
      assertWithMessage(kernel.label()).that(mended.isBuilt(kernel)).isTrue();
    }
  }

  @Test
  void aCallThatNcclHasNoKernelForGetsAStub() {
    assertThat(Fixtures.render(SYMMETRIC.layout("packed")).get("dropped.cu"))
        .contains("'coll=AllReduce red=avg type=f32' has no kernel");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "type=half => type=f16",
        "type=float16,fp16 => type=f16",
        "type=ncclFloat32 => type=f32",
        "type=torch.bfloat16 => type=bf16",
        "type=ncclInt64,torch.long => type=i64",
        "type=torch.float8_e4m3fn,ncclFloat8e5m2 => type=f8e4m3,f8e5m2",
        "type=__nv_bfloat16 => type=bf16",
        "coll=all_reduce => coll=AllReduce",
        "coll=ncclAllGather,reduce_scatter_tensor => coll=AllGather,ReduceScatter",
        "coll=dist.all_to_all_single,all-gather => coll=SendRecv,AllGather",
        "red=ncclSum => red=sum",
        "red=ReduceOp.PRODUCT,ncclAvg => red=prod,avg",
        "coll=AllReduce, red=sum => coll=AllReduce red=sum",
        "coll=AllReduce,Reduce,red=sum,type=f32, => coll=AllReduce,Reduce red=sum type=f32",
        "coll == \"AllReduce\" => coll=AllReduce",
      })
  void takesTheSpellingsOfNcclAndPyTorch(String typed, String plain) {
    for (Options catalog : List.of(DEVICE, SYMMETRIC.only("coll=AllGather"))) {
      assertThat(Fixtures.symbols(catalog.only(typed)))
          .isEqualTo(Fixtures.symbols(catalog.only(plain)));
    }
  }

  @Test
  void oneSelectionServesEveryCatalog() {
    Options options =
        SYMMETRIC
            .only("coll=AllGather,SendRecv algo=RING,LL")
            .only("coll=Reduce red=prod type=i64 proto=LL128");
    assertThat(Fixtures.symbols(options)).containsExactly("ncclSymkDevKernel_AllGather_LL");
  }

  @Test
  void readsFilesAsPeopleSaveThem() {
    Path file =
        Fixtures.write(
            directory.resolve("only.txt"),
            "\uFEFF# mine\r\n\r\n  COLL = allreduce\ttype=F32 , bf16, f16 # why\r\n'coll=AllGather'");
    assertThat(Fixtures.symbols(SYMMETRIC.onlyFile(file)))
        .isEqualTo(
            Fixtures.symbols(
                SYMMETRIC.only("coll=AllReduce type=f32,bf16,f16").only("coll=AllGather")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      value = {
        "type=fl32 => only.txt:2: unknown type 'fl32'; nearest: f32",
        "dtype=f32 => only.txt:2: unknown axis 'dtype'",
        "AllReduce => only.txt:2: 'AllReduce' is not AXIS=VALUE",
        "type=f32 type=f16 => given twice",
        "coll=AllReduce red=prod => keeps nothing of symmetric 2.30.7",
        "`# nothing` => holds no selector",
        "`# kernelgen selection, version 2` => upgrade",
      })
  void refusesWithTheLine(String line, String message) {
    Path file = Fixtures.write(directory.resolve("only.txt"), "\n" + line);
    assertThat(Fixtures.refusal(SYMMETRIC.onlyFile(file))).contains(message);
  }
}
