; What an action game does beside its logic, to be linked with workload.c: three raster interrupts in a frame,
; a split screen, eight moving sprites whose collisions are read, and music on three voices.

        .include "c64.inc"
        .constructor start

SCREEN          = $0400
SPRITE_POINTERS = SCREEN + $3f8
SHAPE           = $0340
SPRITE_HITS     = $d01e
BACKGROUND_HITS = $d01f
LEAVE_INTERRUPT = $ea81
VOICE_REGISTERS = 7
PULSE           = $40

        .data

part:   .byte 0
frame:  .byte 0
hits:   .byte 0

        .rodata

; The status line, the playfield and the lower border.
lines:  .byte 40, 74, 252
fonts:  .byte $16, $14, $14
notes:  .byte $08, $0a, $0c, $10, $0c, $0a, $0e, $0b

        .code

.proc start
        sei
        ldx #0
scenery:
        txa
        sta SCREEN + $100,x
        sta SCREEN + $200,x
        inx
        bne scenery
        ldx #62
shape:  txa
        ora #$18
        sta SHAPE,x
        dex
        bpl shape
        ldx #7
        lda #SHAPE / 64
point:  sta SPRITE_POINTERS,x
        dex
        bpl point
        lda #$ff
        sta VIC_SPR_ENA
        lda #$0f
        sta VIC_SPR_MCOLOR
        sta SID_Amp
        lda #$7f
        sta CIA1_ICR
        lda CIA1_ICR
        lda #$1b
        sta VIC_CTRL1
        lda #<interrupt
        sta IRQVec
        lda #>interrupt
        sta IRQVec + 1
        lda #1
        sta VIC_IMR
        cli
        rts
.endproc

.proc interrupt
        asl VIC_IRR
        ldx part
        lda fonts,x
        sta VIC_VIDEO_ADR
        stx VIC_BG_COLOR0
        inx
        cpx #3
        bne next
        inc frame
        jsr move_sprites
        jsr play_music
        ldx #0
next:   stx part
        lda lines,x
        sta VIC_HLINE
        jmp LEAVE_INTERRUPT
.endproc

; The sprites are spread down the screen, so that nearly every line has one.
.proc move_sprites
        lda SPRITE_HITS
        ora BACKGROUND_HITS
        sta hits
        ldx #14
        lda frame
        and #15
        clc
        adc #208
sprite: sta VIC_SPR0_Y,x
        tay
        eor frame
        sta VIC_SPR0_X,x
        tya
        sec
        sbc #22
        dex
        dex
        bpl sprite
        rts
.endproc

; Writes every register of every voice, as players do.
.proc play_music
        lda frame
        lsr
        lsr
        lsr
        tay
        ldx #2 * VOICE_REGISTERS
voice:  iny
        tya
        and #7
        tay
        lda notes,y
        sta SID_S1Hi,x
        sta SID_PB1Hi,x
        lda frame
        sta SID_S1Lo,x
        sta SID_PB1Lo,x
        and #4
        cmp #4
        lda #PULSE / 2
        rol                     ; the carry becomes the gate
        sta SID_Ctl1,x
        lda #$28
        sta SID_AD1,x
        sta SID_SUR1,x
        txa
        sec
        sbc #VOICE_REGISTERS
        tax
        bpl voice
        rts
.endproc
