/* The board has more RAM, but a Pico 2 has this much. */
MEMORY {
    FLASH : ORIGIN = 0x10000000, LENGTH = 4M
    RAM : ORIGIN = 0x38000000, LENGTH = 520K
}
