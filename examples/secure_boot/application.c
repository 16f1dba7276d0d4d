// The program that the loader starts.
#include "print.h"

int main(void) {
    print("application: running\n");
    SOC->leds = LED_READY;
    return 0;
}
