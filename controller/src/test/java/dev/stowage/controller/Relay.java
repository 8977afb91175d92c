package dev.stowage.controller;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A network between two loopback ports that a test can cut. */
public final class Relay implements AutoCloseable {
    private final InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    private final ServerSocket server = new ServerSocket(0, 200, loopback);
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private boolean cut;

    public Relay(int target) throws IOException {
        inBackground(() -> {
            while (!server.isClosed()) {
                connect(server.accept(), target);
            }
        });
    }

    private synchronized void connect(Socket near, int target) throws IOException {
        if (cut) {
            near.close();
            return;
        }
        Socket far = new Socket(loopback, target);
        sockets.addAll(List.of(near, far));
        inBackground(() -> pump(near, far));
        inBackground(() -> pump(far, near));
    }

    private static void pump(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    private static void inBackground(Eventually.Check work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception closed) {
                // Closing a socket is how its thread is ended.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    public int port() {
        return server.getLocalPort();
    }

    public synchronized void cut() throws IOException {
        cut = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    public synchronized void mend() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        server.close();
        cut();
    }
}
