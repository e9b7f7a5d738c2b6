; Reading the cartridge's chips, and writing them through EAPI, the driver that lies in its first bank.
; A tool that flashes the cartridge puts in the driver for its chips, so only the documented calls are used.
;
; All of this runs with the ROMs in, when most of the game is out of view.

EAPI_PAGES      = 3
EAPI_INIT       = EAPI_IN_RAM + 20
EAPI_WRITE_BYTE = $df80
EAPI_ERASE_SECTOR = $df83
EAPI_SET_BANK   = $df86
; Outside Ultimax the high chip is at $A000.
OUTSIDE_ULTIMAX = $bf

eapi_byte       = cartridge_to

.segment "STARTUP"

; In: A = a bank, X and Y = an address in Ultimax.  Out: A = the byte there.
.proc flash_fetch
    sta EASYFLASH_BANK
    stx cartridge_from
    tya
    and #OUTSIDE_ULTIMAX
    sta cartridge_from+1
    jsr cartridge_show
    ldy #0
    lda (cartridge_from),y
    jmp cartridge_hide
.endproc

; In: A = a chip.  Starts EAPI, and erases the chip's sector for saves.  Out: the carry set on failure.
.proc eapi_erase
    pha
    jsr cartridge_show
    lda #>EAPI_IN_ROM
    sta cartridge_from+1
    lda #>EAPI_IN_RAM
    sta cartridge_to+1
    lda #0
    ldx #EAPI_PAGES
    jsr cartridge_copy
    jsr EAPI_INIT
    pla
    bcs cartridge_hide
    tay
    lda #FIRST_SAVE_BANK
    jsr EAPI_SET_BANK
    jsr EAPI_ERASE_SECTOR
    jmp cartridge_hide
.endproc

; In: A = a bank, X and Y = an address in Ultimax.  Writes eapi_byte there.  Out: the carry set on failure.
.proc eapi_write
    jsr cartridge_show
    jsr EAPI_SET_BANK
    lda eapi_byte
    jsr EAPI_WRITE_BYTE
    jmp cartridge_hide
.endproc
