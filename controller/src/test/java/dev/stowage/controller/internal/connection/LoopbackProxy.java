package dev.stowage.controller.internal.connection;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP and SOCKS5 proxy that notes what it is asked for, and always connects to one port on loopback. */
final class LoopbackProxy implements AutoCloseable {
    final List<String> requests = new CopyOnWriteArrayList<>();

    /** What an HTTP request must contain to be let through. */
    volatile String required = "";

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    LoopbackProxy(int target) throws IOException {
        inBackground(() -> {
            while (true) {
                Socket near = server.accept();
                inBackground(() -> serve(near, target));
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing a socket is how its thread is ended.
    private void inBackground(Callable<?> work) {
        threads.submit(work);
    }

    private long serve(Socket near, int target) throws IOException {
        try (near;
                Socket far = new Socket(InetAddress.getLoopbackAddress(), target)) {
            DataInputStream in = new DataInputStream(near.getInputStream());
            if (in.read() == 5) {
                greetAsSocks(in, near.getOutputStream());
            } else {
                greetAsHttp(in, near.getOutputStream());
            }
            inBackground(() -> far.getInputStream().transferTo(near.getOutputStream()));
            return in.transferTo(far.getOutputStream());
        }
    }

    private void greetAsSocks(DataInputStream in, OutputStream out) throws IOException {
        in.skipNBytes(in.read());
        out.write(new byte[] {5, 0});
        in.skipNBytes(3);
        byte[] host = in.readNBytes(in.read() == 3 ? in.read() : 4);
        requests.add("SOCKS " + new String(host, StandardCharsets.UTF_8) + ":" + in.readUnsignedShort());
        out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
    }

    private void greetAsHttp(DataInputStream in, OutputStream out) throws IOException {
        StringBuilder head = new StringBuilder("C");
        while (true) {
            while (head.indexOf("\r\n\r\n") < 0) {
                head.append((char) in.readUnsignedByte());
            }
            requests.add(head.toString());
            boolean passes = head.toString().contains(required);
            out.write(("HTTP/1.1 " + (passes ? "200 OK" : "407 Who\r\nContent-Length: 0") + "\r\n\r\n")
                    .getBytes(StandardCharsets.UTF_8));
            if (passes) {
                return;
            }
            head.setLength(0);
        }
    }

    int port() {
        return server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }
}
