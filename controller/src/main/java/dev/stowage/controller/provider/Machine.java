package dev.stowage.controller.provider;

import java.time.Instant;
import java.util.Optional;

/**
 * A node that a provider has been asked for, whether or not it has joined the cluster yet.
 *
 * @param nodeName the name that its Node has. Until that joins, the name that it will have or, if that is not known, any that no Node has
 * @param zone the zone of the template that it was made from
 */
public record Machine(String nodeName, String group, Optional<String> zone, Instant requestedAt) {}
