; Brings a part of the game from the cartridge into the window.
;
; The cartridge is off but for such moments. While it is in view so is the KERNAL, and interrupts go on.

.segment "STARTUP"

; In: A = a part.  Destroys A, X, Y.
.proc part_load
    cmp part_present
    beq @done
    pha
    tay
    lda #0
    sta part_present
    sta EASYFLASH_BANK
    jsr cartridge_show
    lda PART_FIRST_PAGES,y
    sta cartridge_from+1
    lda #>PART_WINDOW
    sta cartridge_to+1
    ldx PART_PAGE_COUNTS,y
    lda PART_BANKS,y
    jsr cartridge_copy
    jsr cartridge_hide
    pla
    sta part_present
@done:
    rts
.endproc

; Keeps A, X, Y and the carry.
.proc cartridge_show
    pha
    lda #EASYFLASH_16K
    sta EASYFLASH_CONTROL
    lda #WITH_ROMS
    sta PROCESSOR_PORT
    pla
    rts
.endproc

; Keeps A, X, Y and the carry.
.proc cartridge_hide
    pha
    lda #EASYFLASH_OFF
    sta EASYFLASH_CONTROL
    lda #WITHOUT_ROMS
    sta PROCESSOR_PORT
    pla
    rts
.endproc
