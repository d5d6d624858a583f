package dev.kernelgen.internal.render;

import dev.kernelgen.KernelgenException;
import dev.kernelgen.internal.catalog.Location;
import dev.kernelgen.internal.text.Fail;
import dev.kernelgen.internal.text.Io;
import freemarker.core.ParseException;
import freemarker.core.TemplateClassResolver;
import freemarker.template.Configuration;
import freemarker.template.SimpleNumber;
import freemarker.template.SimpleScalar;
import freemarker.template.Template;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import freemarker.template.TemplateModel;
import freemarker.template.TemplateModelException;
import java.io.IOException;
import java.io.Writer;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Renders FreeMarker templates as code, with no locale, no escaping and no access to Java. An error
 * names the template's file and line, and the size of all output is limited.
 */
final class Templates {
  private static final int MAX_CHARACTERS = 256 << 20;
  private static final Pattern TIP_OR_STACK =
      Pattern.compile("(?s)\\s*(----|\\[in template|Was expecting).*");

  private final TemplateFiles files = new TemplateFiles();
  private final Configuration configuration = new Configuration(Configuration.VERSION_2_3_34);
  private long written;

  Templates() {
    configuration.setTemplateLoader(files);
    configuration.setLocale(Locale.ROOT);
    configuration.setLocalizedLookup(false);
    configuration.setDefaultEncoding("UTF-8");
    configuration.setNumberFormat("computer");
    configuration.setBooleanFormat("c");
    configuration.setRecognizeStandardFileExtensions(false);
    configuration.setTemplateUpdateDelayMilliseconds(Long.MAX_VALUE);
    configuration.setNewBuiltinClassResolver(TemplateClassResolver.ALLOWS_NOTHING_RESOLVER);
    configuration.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
    configuration.setLogTemplateExceptions(false);
    configuration.setAttemptExceptionReporter((exception, environment) -> {});
    configuration.setWrapUncheckedExceptions(true);
    configuration.setObjectWrapper(Templates::wrap);
  }

  TemplateFiles files() {
    return files;
  }

  /** Renders a template; a fault in it is an exception that starts with its file and line. */
  String render(Location file, TemplateModel data) {
    try {
      Template template = configuration.getTemplate(files.nameOf(file));
      Bounded out = new Bounded();
      template.process(data, out);
      return out.text.toString();
    } catch (ParseException e) {
      throw fault(file, e.getTemplateName(), e.getLineNumber(), e.getEditorMessage(), e);
    } catch (TemplateException e) {
      // A fault that knows its own place is the catalog's, not the template's.
      for (Throwable behind = e; behind != null; behind = behind.getCause()) {
        if (behind instanceof KernelgenException cause
            && cause.diagnostics().stream().noneMatch(error -> error.place().isEmpty())) {
          throw cause;
        }
      }
      String message =
          e.getCause() instanceof KernelgenException cause
              ? cause.getMessage()
              : e.getMessageWithoutStackTop();
      throw fault(file, e.getTemplateSourceName(), e.getLineNumber(), String.valueOf(message), e);
    } catch (IOException e) {
      throw Io.failure("render", file, e);
    } catch (StackOverflowError e) {
      throw Fail.at(file, "the template nests or calls itself without end", "", e);
    }
  }

  private KernelgenException fault(
      Location file,
      @Nullable String name,
      @Nullable Integer line,
      String message,
      Exception cause) {
    Location where = Optional.ofNullable(name).flatMap(files::locate).orElse(file);
    String brief = TIP_OR_STACK.matcher(message).replaceFirst("").replaceAll("\\s+", " ");
    return Fail.at(
        where + (line == null ? "" : ":" + line),
        "template error: " + brief + " (docs/templates.md lists what a template can use)",
        "",
        cause);
  }

  /** FreeMarker wraps a few values of its own making; they are all plain. */
  private static @Nullable TemplateModel wrap(@Nullable Object object)
      throws TemplateModelException {
    if (object == null || object instanceof TemplateModel) {
      return (TemplateModel) object;
    } else if (object instanceof String text) {
      return new SimpleScalar(text);
    } else if (object instanceof Number number) {
      return new SimpleNumber(number);
    } else if (object instanceof Boolean flag) {
      return Models.flag(flag);
    }
    throw new TemplateModelException("a template can't use Java objects");
  }

  /** Stops a template that writes without end. */
  private final class Bounded extends Writer {
    private final StringBuilder text = new StringBuilder();

    @Override
    public void write(char[] characters, int offset, int length) throws IOException {
      written += length;
      if (written > MAX_CHARACTERS) {
        throw new IOException("the output grows past the limit of 256 MiB");
      }
      text.append(characters, offset, length);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
