package io.saddlebag.internal.server.mqtt;

import io.saddlebag.config.Address;
import io.saddlebag.internal.server.net.Fault;

/**
 * Translates topic names. {@code /} and {@code .} change places, as do {@code +} and {@code *}, and {@code #} and
 * {@code >}. A comma would make a composite, so the broker knows it as {@code %2C}.
 */
final class Topics {
    private static final String SWAPPED = "/.+*#>";

    private Topics() {}

    static Address toAddress(String topic) {
        String name = swap(topic);
        if (name.indexOf('%') >= 0) {
            name = name.replaceAll("%(?=2C|25)", "%25");
        }
        return Address.topic(name.replace(",", "%2C"));
    }

    /** A name to publish under, which holds no wildcard even if the broker's name does. */
    static String toTopic(Address address) {
        return swap(address.name().replace("%2C", ",").replace("%25", "%"))
                .replace("+", "%2B")
                .replace("#", "%23");
    }

    private static String swap(String name) {
        char[] swapped = name.toCharArray();
        for (int i = 0; i < swapped.length; i++) {
            int at = SWAPPED.indexOf(swapped[i]);
            if (at >= 0) {
                swapped[i] = SWAPPED.charAt(at ^ 1);
            }
        }
        return new String(swapped);
    }

    static Address checkedName(String topic) {
        if (topic.indexOf('+') >= 0 || topic.indexOf('#') >= 0) {
            throw Fault.malformed("The topic '" + topic + "' has a wildcard, which only a filter may");
        }
        return toAddress(topic);
    }

    static Address checkedFilter(String filter) {
        String[] levels = filter.split("/", -1);
        for (int i = 0; i < levels.length; i++) {
            boolean wildcard = levels[i].equals("+") || (levels[i].equals("#") && i == levels.length - 1);
            if (!wildcard && (levels[i].contains("+") || levels[i].contains("#"))) {
                throw new IllegalArgumentException("The filter '" + filter + "' has a misplaced wildcard");
            }
        }
        return toAddress(filter);
    }

    /** A filter that starts with a wildcard leaves out {@code $} topics and the broker's advisories. */
    static boolean isHidden(Address topic, String filter) {
        return (filter.startsWith("#") || filter.startsWith("+"))
                && (topic.name().startsWith("$") || topic.name().startsWith("ActiveMQ.Advisory."));
    }
}
