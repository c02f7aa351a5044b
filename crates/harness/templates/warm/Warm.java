package judge_harness;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Runs a program many times in one JVM, each time in a new class loader and so with new static
 * fields. docs/architecture.md has the protocol.
 */
public final class Warm {
    /** The copy of the source counts here, and has the next three in place of Java's own. */
    public static long[] counts;
    public static FileDescriptor in = FileDescriptor.in;
    public static FileDescriptor out = FileDescriptor.out;

    private static final int OUT_OF_TIME = 256;
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static final ThreadGroup THREADS = new ThreadGroup("main");
    private static final PrintStream SILENCE = new PrintStream(new OutputStream() {
        @Override
        public void write(int ignored) {}
    });
    /** Null in an ordinary run. */
    private static OutputStream output;
    private static volatile int status;
    private static volatile boolean hasExited;

    private Warm() {}

    /** Unwinds the thread that asked to exit. */
    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    private static final class Loader extends ClassLoader {
        private final File folder;

        Loader(File folder) {
            super(Warm.class.getClassLoader().getParent());
            this.folder = folder;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(Warm.class.getName())) {
                return Warm.class;
            }
            try {
                if (!CLASSES.containsKey(name)) {
                    File file = new File(folder, name.replace('.', '/') + ".class");
                    CLASSES.put(name, Files.readAllBytes(file.toPath()));
                }
            } catch (IOException missing) {
                throw new ClassNotFoundException(name, missing);
            }
            return defineClass(name, CLASSES.get(name), 0, CLASSES.get(name).length);
        }
    }

    /** Closes the output, since a `finally` may print on the way out. */
    public static synchronized void exit(int code) {
        if (output == null) {
            System.exit(code);
        } else if (!hasExited) {
            hasExited = true;
            status = code & 0xff;
        }
        try {
            output.close();
        } catch (IOException failed) {
            Runtime.getRuntime().halt(1);
        }
        throw new Exit();
    }

    private static void runMain(ClassLoader loader, String name) {
        try {
            Method main = loader.loadClass(name).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) new String[0]);
        } catch (ReflectiveOperationException | Error thrown) {
            boolean isWrapped = thrown instanceof InvocationTargetException;
            died(isWrapped ? thrown.getCause() : thrown);
            status = hasExited ? status : 1;
        }
    }

    /** A JVM that has run out of memory is not to be trusted again. */
    private static void died(Throwable cause) {
        if (cause instanceof OutOfMemoryError) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Returns whether all the program's threads have ended, as they need not after an exit. */
    private static boolean awaitThreads(long deadline) throws InterruptedException {
        Thread[] first = new Thread[1];
        for (int patience = 20; THREADS.enumerate(first) > 0; first[0].join(1)) {
            if ((hasExited || first[0].isDaemon()) && patience-- == 0) {
                return false;
            } else if (System.nanoTime() > deadline) {
                status = OUT_OF_TIME;
                return false;
            }
        }
        return true;
    }

    private static boolean runOnce(File folder, String name, long deadline) throws Exception {
        status = 0;
        hasExited = false;
        Locale locale = Locale.getDefault();
        try (FileInputStream input = new FileInputStream(System.getenv("JUDGE_INPUT"));
                FileOutputStream file = new FileOutputStream(System.getenv("JUDGE_OUTPUT"), true)) {
            in = input.getFD();
            out = file.getFD();
            output = file;
            System.setIn(new BufferedInputStream(input));
            System.setOut(new PrintStream(new BufferedOutputStream(file, 128), true));
            System.setErr(new PrintStream(SILENCE));
            ClassLoader loader = new Loader(folder);
            new Thread(THREADS, () -> runMain(loader, name), "main").start();
            return awaitThreads(deadline);
        } finally {
            Locale.setDefault(locale);
        }
    }

    public static void main(String[] arguments) throws Exception {
        DataInputStream requests = new DataInputStream(System.in);
        OutputStream replies = new FileOutputStream(FileDescriptor.out);
        Thread.setDefaultUncaughtExceptionHandler((thread, cause) -> died(cause));
        int probes = Integer.parseInt(System.getenv("JUDGE_PROBES"));
        ByteBuffer request = ByteBuffer.allocate(16).order(ByteOrder.nativeOrder());
        ByteBuffer reply = ByteBuffer.allocate(8 * (3 + probes)).order(ByteOrder.nativeOrder());
        replies.write('!');
        boolean isClean = true;
        while (isClean) {
            requests.readFully(request.array());
            counts = Arrays.copyOf(new long[] {request.getLong(8)}, probes);
            long started = System.nanoTime();
            long deadline = started + 1000 * request.getLong(0);
            isClean = runOnce(new File(arguments[0]), arguments[1], deadline);
            long microseconds = (System.nanoTime() - started) / 1000;
            reply.asLongBuffer().put(status).put(microseconds).put(isClean ? 0 : -1).put(counts);
            replies.write(reply.array());
        }
        Runtime.getRuntime().halt(0);
    }
}
