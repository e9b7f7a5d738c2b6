/* What a game does most of the time: it asks the KERNAL for a key. */

#include <cbm.h>

int main(void)
{
    while (!cbm_k_getin()) {}
    return 0;
}
