package example;

import java.io.IOException;
import java.util.Base64;
import java.util.Scanner;
import soma.Signing;
import soma.v1.Envelope;

/** For each line, an Envelope in base64, prints whether it verifies and its canonical form. */
public final class Check {
  public static void main(String[] arguments) throws IOException {
    var lines = new Scanner(System.in);
    while (lines.hasNextLine()) {
      Envelope envelope = Envelope.parseFrom(Base64.getDecoder().decode(lines.nextLine()));
      System.out.print(Signing.verify(envelope) + " ");
      System.out.write(Signing.canonical(envelope));
      System.out.println();
    }
  }
}
