/* Switches on the emulated Pi's pins. QEMU's own GPIO has no inputs, pulls or edges, so this plugin lays those
 * registers over it, as chapter 6 of "BCM2835 ARM Peripherals" has them.
 *
 * Its argument is fd=N, a socket. An order is two words: a pin (or 32, for ground), and the set of pins that
 * closed switches join to it. The answer is one word: how often the guest has read the levels.
 *
 * It calls functions inside QEMU 10.0, which Debian's build exports. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *object_resolve_path(const char *path, void *ambiguous);
void *sysbus_mmio_get_region(void *device, int n);
void *qdev_get_gpio_in_named(void *device, const char *name, int n);
void qemu_set_irq(void *irq, int level);
void qemu_set_fd_handler(int fd, void (*readable)(void *), void *writable, void *opaque);
void qemu_add_machine_init_done_notifier(void *notifier);
void memory_region_init_io(void *region, void *owner, const void *ops, void *opaque, const char *name, uint64_t size);
void memory_region_add_subregion_overlap(void *region, uint64_t offset, void *subregion, int priority);

enum { GPSET = 0x1c, GPCLR = 0x28, GPLEV = 0x34, GPEDS = 0x40, GPREN = 0x4c, GPFEN = 0x58 };
enum { GPPUD = 0x94, GPPUDCLK = 0x98, END = 0xa0 };
enum { GROUND = 32, PULL_UP = 2, GPIO_IRQ = 49 };
#define REGISTER(offset) registers[(offset) / 4]

static uint32_t registers[END / 4], joined[GROUND + 1], driven_high, driven_low, looks;
static uint32_t pulled_up = 0x1ff; /* As after a reset. */
static void *interrupt;
static int orders;

static void settle(void) {
    uint32_t was = REGISTER(GPLEV), level = (pulled_up | driven_high) & ~driven_low & ~joined[GROUND];
    for (int pin = 0; pin < GROUND; pin++)
        if (driven_low >> pin & 1) level &= ~joined[pin];
    REGISTER(GPLEV) = level;
    REGISTER(GPEDS) |= (level & ~was & REGISTER(GPREN)) | (was & ~level & REGISTER(GPFEN));
    qemu_set_irq(interrupt, REGISTER(GPEDS) != 0);
}

static uint64_t read_register(void *opaque, uint64_t offset, unsigned size) {
    looks += GPSET + offset == GPLEV;
    return REGISTER(GPSET + offset);
}

static void write_register(void *opaque, uint64_t offset, uint64_t bits, unsigned size) {
    switch (GPSET + offset) {
    case GPSET: driven_high |= bits, driven_low &= ~bits; break;
    case GPCLR: driven_low |= bits, driven_high &= ~bits; break;
    case GPEDS: REGISTER(GPEDS) &= ~bits; break;
    case GPPUDCLK: pulled_up = REGISTER(GPPUD) == PULL_UP ? pulled_up | bits : pulled_up & ~bits; break;
    default: REGISTER(GPSET + offset) = bits;
    }
    settle();
}

/* The guest cannot look between orders that come together. */
static void obey(void *opaque) {
    uint32_t words[2 * (GROUND + 1)];
    ssize_t count = read(orders, words, sizeof words) / (ssize_t)sizeof *words;
    for (ssize_t at = 0; at + 1 < count; at += 2) {
        joined[words[at]] = words[at + 1];
        settle();
    }
    if (count <= 0 || write(orders, &looks, sizeof looks) < 0) _exit(1);
}

static void attach(void *notifier, void *unused) {
    static void *operations[32] = {read_register, write_register};
    void *gpio = object_resolve_path("/machine/soc/peripherals/gpio", NULL);
    void *controller = object_resolve_path("/machine/soc/peripherals/ic", NULL);
    void *region = aligned_alloc(64, 4096);
    interrupt = qdev_get_gpio_in_named(controller, "gpu-irq", GPIO_IRQ);
    memory_region_init_io(region, NULL, operations, NULL, "wires", END - GPSET);
    memory_region_add_subregion_overlap(sysbus_mmio_get_region(gpio, 0), GPSET, region, 1);
    qemu_set_fd_handler(orders, obey, NULL, NULL);
}

int qemu_plugin_version = 4;

int qemu_plugin_install(uint64_t id, void *info, int argc, char **argv) {
    static void *notifier[3] = {attach};
    orders = atoi(argv[0] + strlen("fd="));
    qemu_add_machine_init_done_notifier(notifier);
    return 0;
}
