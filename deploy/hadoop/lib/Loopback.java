import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import javassist.ClassPool;
import javassist.CtClass;

/**
 * A Java agent that makes a JVM listen on loopback wherever it asks for every
 * interface. MapReduce's shuffle service and a job's master have no setting
 * for that, and would let the local network see and kill jobs.
 */
public final class Loopback {
  private static final String CHANNEL = "sun.nio.ch.ServerSocketChannelImpl";

  public static void premain(String arguments, Instrumentation jvm) throws Exception {
    CtClass channel = ClassPool.getDefault().get(CHANNEL);
    channel
        .getMethod("bind", "(Ljava/net/SocketAddress;I)Ljava/nio/channels/ServerSocketChannel;")
        .insertBefore(
            """
            if ($1 instanceof java.net.InetSocketAddress) {
              java.net.InetSocketAddress wanted = (java.net.InetSocketAddress) $1;
              if (!wanted.isUnresolved() && wanted.getAddress().isAnyLocalAddress()) {
                $1 = new java.net.InetSocketAddress("127.0.0.1", wanted.getPort());
              }
            }
            """);
    jvm.redefineClasses(new ClassDefinition(Class.forName(CHANNEL), channel.toBytecode()));
  }
}
