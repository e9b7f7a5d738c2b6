; Addresses and codes that the machine fixes.

PROCESSOR_PORT      = 1
BASIC_VARIABLES     = 45
BASIC_ARRAYS        = 47
BASIC_ARRAYS_END    = 49
BASIC_STRINGS       = 51
BASIC_TOP           = 55
JIFFY_CLOCK         = 160       ; three bytes, the highest first
LAST_DEVICE         = $ba
KEYS_WAITING        = 198
KEY_REPEAT          = 650
CASE_LOCK           = 657
NMI_HOOK            = $0318
VIC_RASTER          = $d012
VIC_MEMORY          = $d018
VIC_BORDER          = $d020
VIC_BACKGROUND      = $d021
COLOUR_RAM          = $d800
CIA_TIMER           = $dc04
NMI_VECTOR          = $fffa
IRQ_VECTOR          = $fffe

; For the processor's port. One more than WITHOUT_ROMS brings in the KERNAL alone.
WITH_ROMS           = $37
WITHOUT_ROMS        = $35
ONLY_RAM            = $34

INTERRUPTS_OFF      = $24
FIRST_DRIVE         = 8
LAST_DRIVE          = 30
LOCKED              = 128
TOKEN_SYS           = $9e
PETSCII_CLEAR       = $93
PETSCII_SHIFT       = $80
