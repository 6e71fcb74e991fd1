package gridjudge.harness;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Runs a Java solution: each case with a new class loader, so with new statics, in one warm JVM.
 *
 * <p>Arguments: the folder of classes, the file's name, the numbers of integer and table parameters,
 * and the stack in MiB.
 */
final class Harness {
    private static final String OWN_PACKAGE = "gridjudge.harness.";
    private static final int SHOWN_FRAMES = 12;

    private final Map<String, byte[]> classes = new TreeMap<>();
    private final int numbers;
    private final int tables;
    private final long stackBytes;
    /** The name of the class that has the solution. */
    private String owner;

    private Harness(String[] arguments) throws IOException {
        readClasses(Path.of(arguments[0]), "");
        numbers = Integer.parseInt(arguments[2]);
        tables = Integer.parseInt(arguments[3]);
        stackBytes = Long.parseLong(arguments[4]) << 20;
    }

    public static void main(String[] arguments) throws Exception {
        try (var requests = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/fd/3")));
                var replies = new FileOutputStream("/dev/fd/4")) {
            new Harness(arguments).serve(arguments[1], requests, replies);
        }
        // A thread that the solution left must not keep the JVM alive.
        Runtime.getRuntime().halt(0);
    }

    private void serve(String file, DataInputStream requests, OutputStream replies) throws Exception {
        owner = findOwner();
        if (owner == null) {
            String words = file + " has no method named solution with this problem's "
                    + (numbers + tables) + " parameters";
            replies.write(frame("unbuilt", "-", words));
            return;
        }
        replies.write(frame("ready", "-", ""));
        for (byte[] request; (request = readRequest(requests)) != null; ) {
            byte[] reply = runCase(request);
            // One case's garbage must not count as the next one's memory.
            Runtime runtime = Runtime.getRuntime();
            if (runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 4) {
                System.gc();
            }
            replies.write(reply);
        }
    }

    private static byte[] readRequest(DataInputStream requests) throws IOException {
        var header = new StringBuilder();
        for (int c; (c = requests.read()) != '\n'; header.append((char) c)) {
            if (c < 0) {
                return null;
            }
        }
        var request = new byte[Integer.parseInt(header.substring(header.lastIndexOf(" ") + 1))];
        requests.readFully(request);
        return request;
    }

    private static byte[] frame(String word, String cause, String text) {
        byte[] body = text.getBytes(UTF_8);
        byte[] header = (word + " " + cause + " " + body.length + "\n").getBytes(US_ASCII);
        byte[] frame = Arrays.copyOf(header, header.length + body.length);
        System.arraycopy(body, 0, frame, header.length, body.length);
        return frame;
    }

    private void readClasses(Path folder, String prefix) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                String name = prefix + entry.getFileName();
                if (Files.isDirectory(entry)) {
                    readClasses(entry, name + ".");
                } else if (!name.startsWith(OWN_PACKAGE)) {
                    classes.put(name.substring(0, name.lastIndexOf('.')), Files.readAllBytes(entry));
                }
            }
        }
    }

    /** Prefers a class named Solution. Looking at a class does not run its static initialisers. */
    private String findOwner() throws ClassNotFoundException {
        var loader = new Loader();
        String found = null;
        for (String name : classes.keySet()) {
            Class<?> type = loader.loadClass(name);
            if (findSolution(type) != null && (found == null || type.getSimpleName().equals("Solution"))) {
                found = name;
            }
        }
        return found;
    }

    /** Of overloads, prefers the statement's own types. The order of methods is not defined. */
    private Method findSolution(Class<?> type) {
        Method found = null;
        for (Method method : type.getDeclaredMethods()) {
            if (isSolution(method) && (found == null || signature(method).compareTo(signature(found)) < 0)) {
                found = method;
            }
        }
        return found;
    }

    private static String signature(Method method) {
        return Arrays.toString(method.getParameterTypes());
    }

    private boolean isSolution(Method method) {
        Class<?>[] types = method.getParameterTypes();
        boolean fits = method.getName().equals("solution")
                && !Modifier.isAbstract(method.getModifiers())
                && types.length == numbers + tables;
        for (int i = 0; fits && i < types.length; i++) {
            fits = i < numbers
                    ? types[i] == int.class || types[i] == long.class
                    : types[i] == int[][].class || types[i] == long[][].class;
        }
        return fits;
    }

    private byte[] runCase(byte[] request) throws InterruptedException {
        var printed = new PrintStream(new Printed(), false, UTF_8);
        System.setOut(printed);
        System.setErr(printed);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        // This stands if even the report of an error finds no memory.
        byte[][] reply = {frame("memory", "-", "")};
        var thread = new Thread(null, () -> reply[0] = answer(request), "main", stackBytes);
        thread.start();
        thread.join();
        System.out.flush();
        printed.flush();
        return reply[0];
    }

    private byte[] answer(byte[] request) {
        try {
            Class<?> type = new Loader().loadClass(owner);
            Method solution = findSolution(type);
            solution.setAccessible(true);
            Object[] arguments = new Arguments(request).read(solution.getParameterTypes());
            Object receiver = Modifier.isStatic(solution.getModifiers()) ? null : instantiate(type);
            var text = new StringBuilder();
            render(solution.invoke(receiver, arguments), 0, text);
            return frame("returned", "-", text.toString());
        } catch (Throwable thrown) {
            Throwable error = thrown;
            while (error.getCause() != null
                    && (error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError)) {
                error = error.getCause();
            }
            return error instanceof OutOfMemoryError
                    ? frame("memory", "-", "")
                    : frame("raised", error.getClass().getName(), describe(error));
        }
    }

    private static Object instantiate(Class<?> type) throws ReflectiveOperationException {
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Class<?> outer = type.getEnclosingClass();
        Constructor<?> constructor = inner ? type.getDeclaredConstructor(outer) : type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return inner ? constructor.newInstance(instantiate(outer)) : constructor.newInstance();
    }

    private static void render(Object value, int depth, StringBuilder text) {
        if (value != null && value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(Array.get(value, i));
            }
            render(items, depth, text);
        } else if (value instanceof Iterable && depth > 2) {
            text.append("...");
        } else if (value instanceof Iterable) {
            String separator = "";
            text.append('[');
            for (Object item : (Iterable<?>) value) {
                render(item, depth + 1, text.append(separator));
                separator = ",";
            }
            text.append(']');
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            text.append(value);
        } else {
            text.append('"').append(value).append('"');
        }
    }

    /** The stack trace, down to the last frame of the user's own. */
    private String describe(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        int end = frames.length;
        while (end > 0 && !classes.containsKey(frames[end - 1].getClassName())) {
            end--;
        }
        var text = new StringBuilder(error.toString());
        text.setLength(Math.min(text.length(), 1000));
        for (int i = 0; i < Math.min(end, SHOWN_FRAMES); i++) {
            text.append("\n    at ").append(frames[i]);
        }
        return end > SHOWN_FRAMES ? text + "\n    ..." : text.toString();
    }

    /** Defines the user's classes anew. */
    private final class Loader extends ClassLoader {
        Loader() {
            super(getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] code = classes.get(name);
            if (code == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, code, 0, code.length);
        }
    }

    /** Standard output, which a solution cannot close for the cases after it. */
    private static final class Printed extends BufferedOutputStream {
        private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

        Printed() {
            super(OUT);
        }

        @Override
        public void close() throws IOException {
            flush();
        }
    }

    /** Reads a JSON array of integers and tables. */
    private static final class Arguments {
        private final byte[] json;
        private int at = 1;

        Arguments(byte[] json) {
            this.json = json;
        }

        Object[] read(Class<?>[] types) {
            var values = new Object[types.length];
            for (int i = 0; i < types.length; i++) {
                if (types[i].isArray()) {
                    values[i] = table(types[i].getComponentType());
                } else if (types[i] == int.class) {
                    values[i] = (int) number();
                } else {
                    values[i] = number();
                }
            }
            return values;
        }

        private Object[] table(Class<?> rowType) {
            var rows = (Object[]) Array.newInstance(rowType, enterList());
            for (int i = 0; i < rows.length; i++) {
                var row = new int[enterList()];
                for (int j = 0; j < row.length; j++) {
                    row[j] = (int) number();
                }
                rows[i] = rowType == int[].class ? row : Arrays.stream(row).asLongStream().toArray();
            }
            return rows;
        }

        /** Enters the next list, and gives its length. */
        private int enterList() {
            while (json[at] != '[') {
                at++;
            }
            int length = json[++at] == ']' ? 0 : 1;
            for (int i = at, depth = 1; depth > 0; i++) {
                depth += json[i] == '[' ? 1 : json[i] == ']' ? -1 : 0;
                length += json[i] == ',' && depth == 1 ? 1 : 0;
            }
            return length;
        }

        private long number() {
            while (!isDigit(json[at])) {
                at++;
            }
            int sign = json[at - 1] == '-' ? -1 : 1;
            long value = 0;
            while (isDigit(json[at])) {
                value = value * 10 + json[at++] - '0';
            }
            return sign * value;
        }

        private static boolean isDigit(byte c) {
            return c >= '0' && c <= '9';
        }
    }
}
