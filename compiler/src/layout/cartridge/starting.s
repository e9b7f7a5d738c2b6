; From the reset to RUN. The game lands in memory as if it had been loaded, and the cartridge is then off.

STACK               = $0100
BASIC_VARIABLES     = 45
VIC_CONTROL         = $d016
KEY_ROWS            = $dc00
KEY_COLUMNS         = $dc01
KEY_ROWS_DIRECTION  = $dc02
KEY_COLUMNS_DIRECTION = $dc03
RESET_VECTOR        = $fffc

FORTY_COLUMNS       = $08
; The row whose three highest bits are RUN/STOP, Q and the Commodore key.
LAST_KEY_ROW        = $7f
NONE_OF_THOSE_KEYS  = $e0

KERNAL_CINT         = $ff81
KERNAL_IOINIT       = $ff84
KERNAL_RAMTAS       = $ff87
KERNAL_RESTOR       = $ff8a
BASIC_SET_HOOKS     = $e453
BASIC_SET_VARIABLES = $e3bf
BASIC_REWIND        = $a659
BASIC_GO_ON         = $a7ae

; This runs in Ultimax, with the first bank's high chip in the place of the KERNAL.
.segment "RESET"

.proc reset
    sei
    cld
    ldx #$ff
    txs
    lda #FORTY_COLUMNS      ; the oldest VIC-IIs refresh the RAM only after this
    sta VIC_CONTROL
    inx
@copy:
    lda STARTER_IN_ROM,x
    sta STARTER,x
    sta STACK,x             ; RAM needs some use before it can be trusted
    inx
    bne @copy
    stx KEY_COLUMNS_DIRECTION
    lda #LAST_KEY_ROW
    sta KEY_ROWS
    lda #$ff
    sta KEY_ROWS_DIRECTION
    lda KEY_COLUMNS
    stx KEY_ROWS_DIRECTION
    stx KEY_ROWS
    cmp #NONE_OF_THOSE_KEYS
    jmp starter
.endproc

.proc ignore_interrupt
    rti
.endproc

; This runs in the cartridge's RAM, which the KERNAL leaves alone.
.segment "STARTER"

; In: the carry clear to leave the machine to BASIC.
.proc starter
    lda #EASYFLASH_OFF
    sta EASYFLASH_CONTROL
    bcs @set_up
    jmp (RESET_VECTOR)
@set_up:
    jsr KERNAL_IOINIT
    jsr KERNAL_RAMTAS
    jsr KERNAL_RESTOR
    jsr KERNAL_CINT
    jsr BASIC_SET_HOOKS
    jsr BASIC_SET_VARIABLES
    lda #EASYFLASH_16K
    sta EASYFLASH_CONTROL
    lda #FIRST_ROM_PAGE
    sta cartridge_from+1
    lda #>GAME_START
    sta cartridge_to+1
    lda #GAME_BANK
    ldx #GAME_PAGES
    jsr cartridge_copy
    lda #EASYFLASH_OFF
    sta EASYFLASH_CONTROL
    lda #<GAME_END
    sta BASIC_VARIABLES
    lda #>GAME_END
    sta BASIC_VARIABLES+1
    jsr BASIC_REWIND
    cli
    jmp BASIC_GO_ON
.endproc
