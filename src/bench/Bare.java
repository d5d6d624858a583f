import freemarker.template.Configuration;
import freemarker.template.Template;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** The least that a picocli and FreeMarker program can do: the baseline of cold_start.py. */
@CommandLine.Command(name = "bare", mixinStandardHelpOptions = true)
public final class Bare implements Callable<Integer> {
  @CommandLine.Parameters Path file;

  @Override
  public Integer call() throws Exception {
    Configuration configuration = new Configuration(Configuration.VERSION_2_3_34);
    try (Writer out = Files.newBufferedWriter(file)) {
      new Template("bare", "hello ${name}", configuration).process(Map.of("name", "world"), out);
    }
    return 0;
  }

  public static void main(String[] args) {
    System.exit(new CommandLine(new Bare()).execute(args));
  }
}
