package dev.stowage.estimator.catalogue;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** A kind of machine that a provider sells, as it is advertised. Get one from an {@link InstanceCatalogue}. Immutable. */
public final class InstanceType {
    private final CatalogueRow row;
    private final Map<String, BigDecimal> spotByZone;
    private final boolean listPrice;
    private final Optional<Cloud> cloud;
    private final Optional<BigDecimal> onDemand;
    private final Optional<BigDecimal> spot;

    InstanceType(CatalogueRow row, Map<String, BigDecimal> spotByZone, boolean listPrice) {
        this.row = row;
        this.spotByZone = spotByZone;
        this.listPrice = listPrice;
        cloud = row.cloud();
        onDemand = cell(Column.ON_DEMAND_USD).map(BigDecimal::new);
        spot = spotByZone.isEmpty()
                ? cell(Column.SPOT_USD).map(BigDecimal::new)
                : spotByZone.values().stream().max(Comparator.naturalOrder());
    }

    public String name() {
        return row.name();
    }

    /** Empty for a type of a provider that Stowage does not know. */
    public Optional<Cloud> cloud() {
        return cloud;
    }

    public int vcpus() {
        return count("vcpu");
    }

    public int memoryMib() {
        return count("memory_mib");
    }

    /** As in the label {@code kubernetes.io/arch}. */
    public String architecture() {
        return cell(Column.ARCH).orElse("amd64");
    }

    public int gpus() {
        return count("gpu_count");
    }

    /** Whether the machine may use all its CPU only for a part of the time. */
    public boolean isBurstable() {
        return fact("burstable").filter("true"::equals).isPresent();
    }

    /** In US dollars an hour. */
    public Optional<BigDecimal> onDemandPrice() {
        return onDemand;
    }

    /** In US dollars an hour. Where prices differ by zone, a zone without one gets the highest. */
    public Optional<BigDecimal> spotPrice(String zone) {
        BigDecimal local = spotByZone.get(zone);
        return local != null ? Optional.of(local) : spot;
    }

    /** Whether the on-demand price is from the built-in table, and so that of {@link Cloud#priceList}. */
    public boolean hasListPrice() {
        return listPrice;
    }

    /** The cell in one of a catalogue's columns, such as {@code gpu_name}, unless it is empty. */
    public Optional<String> fact(String column) {
        Column known = Column.named(column);
        return known == null ? Optional.empty() : cell(known);
    }

    private Optional<String> cell(Column column) {
        String cell = row.get(column);
        return cell.isEmpty() ? Optional.empty() : Optional.of(cell);
    }

    /** The cell in a column of whole numbers, or 0. */
    public int count(String column) {
        return Integer.parseInt(fact(column).orElse("0"));
    }

    @Override
    public String toString() {
        return name();
    }
}
