package dev.tactus.core.session;

import dev.tactus.core.net.WebResponse;
import dev.tactus.core.value.Sha256;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One file of a {@code web} folder. It answers conditional and range requests by RFC 9110. */
final class Page {
  /** One range. A request for several gets the whole file, as the RFC allows. */
  private static final Pattern RANGE = Pattern.compile("(?i)bytes=(?:(\\d+)-(\\d*)|-(\\d+))");

  private static final ByteBuffer NO_BODY = ByteBuffer.allocate(0);

  private final byte[] content;
  private final String tag;

  Page(byte[] content) {
    this.content = content;
    this.tag = '"' + Sha256.hex(content) + '"';
  }

  /** {@code description} has the headers that give the file's type and encoding. */
  WebResponse answer(Map<String, String> request, Map<String, String> description) {
    Map<String, String> headers = new TreeMap<>(description);
    headers.putAll(Map.of("ETag", tag, "Cache-Control", "no-cache", "Accept-Ranges", "bytes"));
    if (!isListed(request.getOrDefault("If-Match", "*"))) {
      return withoutBody(412, headers);
    }
    // A proxy that compresses a response makes its tag weak.
    if (isListed(request.getOrDefault("If-None-Match", "").replace("W/", ""))) {
      return withoutBody(304, headers);
    }
    Matcher range = RANGE.matcher(request.getOrDefault("Range", ""));
    return range.matches() && request.getOrDefault("If-Range", tag).equals(tag)
        ? part(range, headers)
        : new WebResponse(200, headers, ByteBuffer.wrap(content));
  }

  private boolean isListed(String tags) {
    return tags.equals("*")
        || Arrays.stream(tags.split(",")).map(String::strip).anyMatch(tag::equals);
  }

  private WebResponse part(Matcher range, Map<String, String> headers) {
    int length = content.length;
    boolean isSuffix = range.group(3) != null;
    int first = isSuffix ? length - atMost(length, range.group(3)) : atMost(length, range.group(1));
    int last =
        isSuffix || range.group(2).isEmpty() ? length - 1 : atMost(length - 1, range.group(2));
    if (first > last) {
      headers.put("Content-Range", "bytes */" + length);
      return withoutBody(416, headers);
    }
    headers.put("Content-Range", "bytes " + first + "-" + last + "/" + length);
    return new WebResponse(206, headers, ByteBuffer.wrap(content, first, last - first + 1));
  }

  private static int atMost(int bound, String digits) {
    return new BigInteger(digits).min(BigInteger.valueOf(bound)).intValue();
  }

  private static WebResponse withoutBody(int status, Map<String, String> headers) {
    headers.remove("Content-Type");
    headers.remove("Content-Encoding");
    return new WebResponse(status, headers, NO_BODY);
  }
}
