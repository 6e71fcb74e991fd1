package example;

/**
 * How to reach the worker.
 *
 * @param retries failures in a row, without a result, that the batch may survive
 * @param timeoutSeconds how long the worker may send nothing while a response is due
 */
record Settings(String address, String token, int retries, int timeoutSeconds) {
  static Settings fromEnvironment() {
    return new Settings(
        text("GRIDJUDGE_SERVER", "127.0.0.1:50051"),
        text("GRIDJUDGE_TOKEN", ""),
        number("GRIDJUDGE_RETRIES", 20, 0),
        number("GRIDJUDGE_TIMEOUT", 30, 1));
  }

  private static String text(String name, String fallback) {
    String value = System.getenv(name);
    return value == null || value.isEmpty() ? fallback : value;
  }

  private static int number(String name, int fallback, int least) {
    String text = text(name, Integer.toString(fallback));
    if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) < least) {
      throw new IllegalArgumentException(
          name + " is \"" + text + "\", expected a whole number from " + least);
    }
    return Integer.parseInt(text);
  }
}
