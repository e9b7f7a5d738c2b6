; The registers of an EasyFlash, and copying from its banks. The caller chooses the segment.
;
; The zero page is the KERNAL's, which needs these bytes only while it works a tape or the screen.

EASYFLASH_BANK      = $de00
EASYFLASH_CONTROL   = $de02
EASYFLASH_OFF       = $04
EASYFLASH_16K       = $07
FIRST_ROM_PAGE      = $80

cartridge_bank      = $a7
cartridge_to        = $ac
cartridge_from      = $ae

; In: A = a bank, X = a number of pages, and the high bytes of cartridge_from and cartridge_to.
; The pages may run on into the next banks.  Destroys A, X, Y.
.proc cartridge_copy
    sta cartridge_bank
    ldy #0
    sty cartridge_from
    sty cartridge_to
@page:
    lda cartridge_bank
    sta EASYFLASH_BANK
@byte:
    lda (cartridge_from),y
    sta (cartridge_to),y    ; this goes to the RAM under any ROM
    iny
    bne @byte
    inc cartridge_to+1
    inc cartridge_from+1
    bit cartridge_from+1
    bvc @next               ; not yet $C000
    lda #FIRST_ROM_PAGE
    sta cartridge_from+1
    inc cartridge_bank
@next:
    dex
    bne @page
    rts
.endproc
