package dev.kernelgen.schedule.internal.picture;

import static com.google.common.truth.Truth.assertThat;

import dev.kernelgen.schedule.Plan;
import dev.kernelgen.schedule.Samples;
import dev.kernelgen.schedule.Schedule;
import dev.kernelgen.schedule.verify.Conditions;
import java.io.StringReader;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class PictureTest {
  private static String query(Plan plan, String xpath) throws XPathExpressionException {
    InputSource svg = new InputSource(new StringReader(Picture.of(plan, Conditions.ONCE).svg()));
    return XPathFactory.newInstance().newXPath().evaluate(xpath, svg);
  }

  @Test
  void aRightPlanHasALaneARankAndNothingMarked() throws XPathExpressionException {
    for (Schedule schedule : Samples.all().values()) {
      assertThat(query(Samples.plan(schedule), "count(//*[@class='lane'])")).isEqualTo("2");
      assertThat(
              query(
                  Samples.plan(schedule),
                  "count(//*[contains(@class,'fault') or contains(@class,'unreached')])"))
          .isEqualTo("0");
    }
    assertThat(query(Samples.plan(Samples.fused()), "count(//*[local-name()='line'])"))
        .isEqualTo("4");
  }

  @Test
  void aDeadlockIsMarkedAndWhatFollowsIsDimmed() throws XPathExpressionException {
    Plan plan =
        Samples.plan(
            Samples.edit(Samples.fused(), 1, 0, ops -> ops.subList(1, ops.size()).clear()));
    assertThat(query(plan, "//*[contains(@class,'op') and contains(@class,'fault')]/*[1]"))
        .isEqualTo("rank 0, block 0, operation 6 (wait)");
    assertThat(query(plan, "count(//*[contains(@class,'unreached')])")).isEqualTo("1");
    assertThat(query(plan, "//*[@class='fault']")).startsWith("[1] deadlock: rank 0");
  }

  @Test
  void aNameStaysText() throws XPathExpressionException {
    Plan plan = new Plan(Samples.fused(), Plan.Settings.simple("<a>&%d\0é", 1024, 0, 1024));
    assertThat(query(plan, "//*[local-name()='text'][1]"))
        .isEqualTo("<a>&%d?é: allreduce, verified");
  }
}
